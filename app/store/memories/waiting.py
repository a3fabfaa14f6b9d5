"""These queries read what awaits review, without folding or parsing whole memories."""

from collections.abc import Collection, Sequence
from typing import Any

import orjson

from muniment.app.governance.policy import LAPSE_AFTER
from muniment.app.store.ledger import as_list
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.memories import memory
from muniment.models.progress import Progress, reporting, silent
from muniment.models.review.inbox import PendingRow

_STANDINGS = ", ".join(f"'{standing}'" for standing in sorted(memory.AWAITING_REVIEW))
_REFUSALS = ", ".join(f"'{standing}'" for standing in sorted(memory.TURNED_DOWN))

AWAITING = f"(standing IN ({_STANDINGS}) AND +fingerprint IS NOT NULL)"
LIVE = f"(+fingerprint IS NOT NULL AND (+standing IN ({_STANDINGS}) OR (since < until AND until > :now)))"
"""It awaits review, is in force, or will be."""
TURNED_DOWN = f"(+standing IN ({_REFUSALS}) AND +fingerprint IS NOT NULL)"
COMPARABLE = f"({LIVE} OR {TURNED_DOWN})"

_UNLESS_LAPSED = f"""
    +standing IN ({_STANDINGS}) AND +fingerprint IS NOT NULL AND number IN (
        SELECT number FROM memory WHERE standing IN ({_STANDINGS}) AND NOT (routine AND recorded_at <= :lapsed_by)
        UNION ALL SELECT number FROM memory WHERE id IN (SELECT value FROM json_each(:named))
    )
"""
_DETAILS = "'$.claim.content', '$.claim.run', '$.claim.flags', '$.witnesses', '$.reopened_at', '$.links[0].state'"


def waiting_numbers(view: ReadTransaction) -> set[int]:
    """This reads an index alone, so it may include some memories whose text is not on this device."""
    return {number for (number,) in view.db.execute(f"SELECT number FROM memory WHERE standing IN ({_STANDINGS})")}


def pending_rows(
    view: ReadTransaction, progress: Progress = silent, *, lapsed: Collection[str] | None = None
) -> list[PendingRow]:
    """Return them oldest first. If `lapsed` is given, it names the only lapsed routine proposals that are read."""
    wanted = AWAITING if lapsed is None else _UNLESS_LAPSED
    query = (
        f"SELECT id, fingerprint, standing, scope, kind, stakes, author, recorded_at, json_extract(data, {_DETAILS}) "
        f"FROM memory WHERE {wanted} ORDER BY recorded_at, number"
    )
    rows = view.db.execute(query, {"lapsed_by": view.now - LAPSE_AFTER, "named": as_list(lapsed or ())}).fetchall()
    return [_pending_row(row) for row in reporting(rows, "Reading proposals", progress)]


def _pending_row(row: Sequence[Any]) -> PendingRow:
    *columns, recorded_at, details = row
    content, run, flags, witnesses, reopened_at, linked = orjson.loads(details)
    since = reopened_at or recorded_at
    return PendingRow._make((*columns, since, content, run or "", flags or (), witnesses or (), bool(linked), None))
