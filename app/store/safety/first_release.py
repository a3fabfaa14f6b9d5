"""These queries tell what the first release wrote from what came after the upgrade."""

from collections.abc import Iterator

from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.memories.memory import Memory

LAST_EVENT = "last event of the first release"
"""The upgrade leaves this setting, which holds the number of the last event that it found."""


def wrote(view: ReadTransaction, event_id: str) -> bool:
    query = "SELECT 1 FROM event WHERE id = ? AND number <= ?"
    return bool(view.db.execute(query, (event_id, view.settings.get(LAST_EVENT, 0))).fetchone())


def memories(view: ReadTransaction) -> Iterator[Memory]:
    """Yield the readable memories that it recorded, as they stand now."""
    if last := view.settings.get(LAST_EVENT, 0):
        query = (
            "SELECT data FROM memory WHERE fingerprint NOT NULL "
            "AND (SELECT min(event) FROM mention WHERE subject = memory.id) <= ? ORDER BY number"
        )
        yield from (Memory.model_validate_json(data) for (data,) in view.db.execute(query, (last,)))
