"""What awaits review, read without folding or parsing whole memories."""

from collections.abc import Sequence
from typing import Any

import orjson

from muniment.app.store.read_transaction import View
from muniment.models.memories.memory import AWAITING_REVIEW
from muniment.models.progress import Progress, reporting, silent
from muniment.models.review.inbox import Waiter

_STANDINGS = ", ".join(f"'{standing}'" for standing in sorted(AWAITING_REVIEW))

AWAITING = f"(standing IN ({_STANDINGS}) AND +fingerprint IS NOT NULL)"
LIVE = f"(+fingerprint IS NOT NULL AND (+standing IN ({_STANDINGS}) OR (since < until AND until > :now)))"
"""Awaits review, is in force, or will be."""

_DETAILS = "'$.claim.content', '$.claim.run', '$.claim.flags', '$.witnesses', '$.reopened_at', '$.links[0].state'"


def waiting_numbers(view: View) -> set[int]:
    """Read from an index alone, so it may include some whose text is not on this device."""
    return {number for (number,) in view.db.execute(f"SELECT number FROM memory WHERE standing IN ({_STANDINGS})")}


def waiters(view: View, progress: Progress = silent) -> list[Waiter]:
    """Oldest first."""
    query = (
        f"SELECT id, fingerprint, standing, scope, kind, stakes, author, recorded_at, json_extract(data, {_DETAILS}) "
        f"FROM memory WHERE {AWAITING} ORDER BY recorded_at, number"
    )
    return [_waiter(row) for row in reporting(view.db.execute(query).fetchall(), "Reading proposals", progress)]


def _waiter(row: Sequence[Any]) -> Waiter:
    *columns, recorded_at, details = row
    content, run, flags, witnesses, reopened_at, linked = orjson.loads(details)
    since = reopened_at or recorded_at
    return Waiter._make((*columns, since, content, run or "", flags or (), witnesses or (), bool(linked), None))
