"""What awaits review, read without folding or parsing whole memories."""

import orjson

from muniment.app.store.view import View
from muniment.models.inbox import Waiter
from muniment.models.memory import AWAITING_REVIEW

_STANDINGS = ", ".join(f"'{standing}'" for standing in sorted(AWAITING_REVIEW))

AWAITING = f"(standing IN ({_STANDINGS}) AND +fingerprint IS NOT NULL)"
LIVE = f"(+fingerprint IS NOT NULL AND (+standing IN ({_STANDINGS}) OR (since < until AND until > :now)))"
"""Awaits review, is in force, or will be."""

_DETAILS = "'$.claim.content', '$.claim.run', '$.claim.flags', '$.witnesses', '$.reopened_at', '$.links[0].state'"


def waiters(view: View) -> list[Waiter]:
    """Oldest first."""
    query = (
        f"SELECT id, fingerprint, standing, scope, kind, stakes, author, recorded_at, json_extract(data, {_DETAILS}) "
        f"FROM memory WHERE {AWAITING}"
    )
    found = []
    for *columns, recorded_at, details in view.db.execute(f"{query} ORDER BY recorded_at, number"):
        content, run, flags, witnesses, reopened_at, linked = orjson.loads(details)
        found.append(
            Waiter._make(
                (
                    *columns,
                    reopened_at or recorded_at,
                    content,
                    run or "",
                    flags or (),
                    witnesses or (),
                    bool(linked),
                    None,
                )
            )
        )
    return found
