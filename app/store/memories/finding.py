"""These queries find the memories that a `MemoryFilter` lets through.

They are plain SQL, because hooks and the window's first card wait on them, and importing SQLModel takes half a second.
"""

from collections.abc import Callable, Iterable
from typing import Any

from muniment.app.packets.corpus import Weight
from muniment.app.store.ledger import as_list
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.imports import IMPORTER
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import Memory
from muniment.models.scopes import enclosing
from muniment.models.vocabulary import Standing

NEWEST_FIRST = "recorded_at DESC, number DESC"
AS_WRITTEN = f"recorded_at DESC, iif(author = '{IMPORTER}', number, -number)"
"""The newest come first, but the memories of one import keep the order of their file."""
OLDEST_FIRST = "recorded_at, number"
OLDEST_THEN_BY_ID = "recorded_at, id"
"""This order is the same on every member's device."""

_IN = "IN (SELECT value FROM json_each({}))".format
_CONDITIONS = {
    "ids": f"id {_IN(':ids')}",
    "state": f"standing {_IN(':state')}",
    "standing": "standing = :standing",
    "kind": "kind = :kind",
    "author": "author = :author",
    "related_to": "(:related_to IN ('', scope) OR scope = '' OR instr(:related_to, scope || '/') = 1 "
    "OR instr(scope, :related_to || '/') = 1)",
    # A plus sign keeps SQLite from choosing that column's index, which would narrow the query very little.
    "seen_from": f"+scope {_IN(':seen_from')}",
    "in_force_at": "since <= :in_force_at AND until > :in_force_at AND branch IS NULL",
    "held_since": "since <= :held_since AND until > :now",
    "recorded_after": "recorded_at > :recorded_after",
    "promoted_since": "data ->> '$.promoted_at' >= :promoted_since",
    "file": "instr(data ->> '$.claim.source' || ':', :file || ':') = 1",
    "containing": "instr(lower(data ->> '$.claim.content'), lower(:containing))",
    # These are the conditions of the fields that are true or false.
    "must_keep": f"number IN (SELECT number FROM entry WHERE weight = {Weight.MUST_KEEP:d})",
    "has_paths": "data ->> '$.claim.applies_when.paths[0]' IS NOT NULL",
    "on_branch": "branch IS NOT NULL",
    "readable": "+fingerprint IS NOT NULL",
    "by_agent": "author LIKE 'agent:%'",
}
_PARAMETERS: dict[str, Callable[[Any], str]] = {
    "ids": as_list,
    "state": lambda state: as_list(standing for standing in Standing if standing.state is state),
    "seen_from": lambda scope: as_list(enclosing(scope)),
}


def find_ids(view: ReadTransaction, wanted: MemoryFilter, limit: int = -1, order: str = NEWEST_FIRST) -> list[str]:
    return [memory_id for (memory_id,) in select(view, "id", wanted, order=order, limit=limit)]


def find_memories(view: ReadTransaction, wanted: MemoryFilter) -> list[Memory]:
    """Return whole memories, in the order in which they reached this device."""
    return [Memory.model_validate_json(data) for (data,) in select(view, "data", wanted, order="number")]


def search_index(
    view: ReadTransaction, query: str, wanted: MemoryFilter, limit: int, order: str = "rank, id"
) -> list[str]:
    """Return the best ids first. `query` is in FTS5's syntax, so what a person typed must go through `phrase`."""
    conditions, parameters = _where(view, wanted)
    statement = (
        "SELECT id FROM memory_search JOIN memory ON number = memory_search.rowid "
        f"WHERE memory_search MATCH :query AND {conditions} ORDER BY {order} LIMIT {limit:d}"
    )
    return [memory_id for (memory_id,) in view.db.execute(statement, parameters | {"query": query})]


def phrase(terms: Iterable[str]) -> str:
    """Return a query for these terms in a row, in which nothing is read as syntax."""
    return '"' + " ".join(terms).replace('"', '""') + '"'


def select(
    view: ReadTransaction, columns: str, wanted: MemoryFilter, *, order: str = NEWEST_FIRST, limit: int = -1
) -> list[Any]:
    """Return some columns of the memory table, for a caller that needs a little of very many memories."""
    conditions, parameters = _where(view, wanted)
    statement = f"SELECT {columns} FROM memory WHERE {conditions} ORDER BY {order} LIMIT {limit:d}"
    return view.db.execute(statement, parameters).fetchall()


def _where(view: ReadTransaction, wanted: MemoryFilter) -> tuple[str, dict[str, object]]:
    view.refresh()
    chosen = {name: value for name, value in wanted if value is not None}
    conditions = [
        f"NOT ({_CONDITIONS[name]})" if value is False else _CONDITIONS[name] for name, value in chosen.items()
    ]
    parameters = {name: _PARAMETERS[name](value) if name in _PARAMETERS else value for name, value in chosen.items()}
    return " AND ".join(conditions) or "TRUE", parameters | {"now": view.now}
