"""These queries read imports: their batches, and this device's notes of what each document last said."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from muniment.app.governance.state import memories_named
from muniment.app.ledger.encoding import letters
from muniment.app.ledger.events import facts_of
from muniment.app.store.ledger import as_list
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.imports import IMPORTER, Batch, Tie
from muniment.models.ledger.events import EventType
from muniment.models.ledger.facts import Linked
from muniment.models.vocabulary import Standing

_READINGS_KEPT = 20
_IMPORTED = f"author = '{IMPORTER}' AND standing != '{Standing.WITHDRAWN}'"
_BATCHES = f"""
    SELECT data ->> '$.batch' AS batch, coalesce(max(data ->> '$.claim.run'), ''), min(recorded_at), count(*),
        sum(promotion_state = 'proposed'), sum(promotion_state = 'derived'), sum(promotion_state = 'confirmed'),
        min(standing = '{Standing.WITHDRAWN}')
    FROM memory WHERE author = ? AND batch IS NOT NULL GROUP BY batch ORDER BY min(number) DESC
"""


class Noted(NamedTuple):
    """This notes one import of one document. It holds no text, and only shapes later proposals."""

    scope: str
    batch: str | None
    ids: list[str]
    with_conditions: bool = True
    """The first release noted only the three fields above, and could not read every file's condition."""


def readings(view: ReadTransaction, path: Path) -> list[Noted]:
    """Return the oldest first."""
    stored: list[Any] = view.settings.get(_setting(path), [])
    return [Noted(scope, batch, ids, any(later)) for scope, batch, ids, *later in stored]


def add_reading(view: ReadTransaction, path: Path, reading: Noted) -> None:
    view.settings.put(_setting(path), [*readings(view, path), reading][-_READINGS_KEPT:])


def batches(view: ReadTransaction) -> list[Batch]:
    """Return the newest first."""
    view.refresh()
    rows = view.db.execute(_BATCHES, (IMPORTER,))
    return [Batch.model_validate(dict(zip(Batch.model_fields, row, strict=True))) for row in rows]


def members(view: ReadTransaction, batch: str) -> list[str]:
    """Return the memories that an import added, in the file's order."""
    view.refresh()
    query = "SELECT id FROM memory WHERE author = ? AND data ->> '$.batch' = ? ORDER BY number"
    return [memory_id for (memory_id,) in view.db.execute(query, (IMPORTER, batch))]


def with_unresolved(view: ReadTransaction) -> list[str]:
    """Return the imported memories that link to something that was unknown then."""
    view.refresh()
    query = f"SELECT id FROM memory WHERE {_IMPORTED} AND instr(data, '\"unresolved\":[')"
    return [memory_id for (memory_id,) in view.db.execute(query)]


def claiming_ids(view: ReadTransaction, ids: Iterable[str]) -> dict[str, str]:
    """Return the memory behind each id that an earlier file gave its record, where only one file used that id."""
    view.refresh()
    query = (
        f"SELECT data ->> '$.claim.claimed.id' AS claimed, min(id) FROM memory WHERE {_IMPORTED} "
        "AND claimed IN (SELECT value FROM json_each(?)) GROUP BY claimed HAVING count(*) = 1"
    )
    return dict(view.db.execute(query, (as_list(ids),)))


def ties_of(view: ReadTransaction, batch: str, about: str = "") -> list[Tie]:
    """Return the links that an import proposed, or only those of one memory. Links proposed later are left out."""
    return [
        Tie(ends[0], facts.relation, ends[1])
        for event in view.ledger.about(about or batch)
        if event.type == EventType.LINK_PROPOSED and event.batch == batch and view.roster.permits(event)
        if len(ends := memories_named(event)) == 2 and (facts := facts_of(event, Linked))
    ]


def is_undone(view: ReadTransaction, batch: str) -> bool:
    """An undo withdraws a batch whole, so its first event tells."""
    first = [event for event_id in view.ledger.ids_about(batch)[:1] for event in view.ledger.starting_with(event_id)]
    return any(
        later.type == EventType.EVENT_WITHDRAWN and later.header.facts.get("event") == event.id
        for event in first
        for later in view.ledger.about(event.subject)
    )


def _setting(path: Path) -> str:
    return "imported " + letters(bytes(path), 20)
