"""These named queries serve checks, rules, cooling, branches, diffs and the atlas."""

from collections.abc import Collection
from typing import NamedTuple

import orjson

from muniment.app.store.memories.finding import find_memories, phrase, search_index
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import FOREVER, Instant
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Standing


class Outline(NamedTuple):
    id: str
    scope: str
    kind: str
    stakes: str
    content: str
    tags: list[str]
    cooled: bool
    source: str


def maybe_due(view: ReadTransaction) -> list[Memory]:
    return _where(view, "json_extract(data, '$.check_from') <= ?", view.now)


def in_force_with(view: ReadTransaction, terms: Collection[str], promoted_after: Instant) -> list[Memory]:
    """Return a few of the newest memories in force that hold every term."""
    query = " AND ".join(phrase([term]) for term in terms)
    wanted = MemoryFilter(in_force_at=view.now, promoted_since=promoted_after)
    return view.memories(search_index(view, query, wanted, limit=5, order="number DESC"))


def proposed_by(view: ReadTransaction, author: str | None, *, pending_since: Instant | None = None) -> list[Memory]:
    """Return one agent's proposals, or every agent's, oldest first."""
    wanted = MemoryFilter(author=author) if author else MemoryFilter(by_agent=True)
    if pending_since is not None:
        wanted = wanted.but(standing=Standing.PENDING, recorded_after=pending_since)
    return find_memories(view, wanted)


def settled_before(view: ReadTransaction, instant: Instant) -> list[Memory]:
    """Return what is in force, is not must-keep, and has held since before then."""
    return find_memories(view, MemoryFilter(standing=Standing.CONFIRMED, must_keep=False, held_since=instant))


def on_branches(view: ReadTransaction) -> list[Memory]:
    return find_memories(view, MemoryFilter(on_branch=True))


def maybe_with_proposed_links(view: ReadTransaction) -> list[Memory]:
    return _where(view, "json_extract(data, '$.check_from') = 0")


def maybe_opposed(view: ReadTransaction) -> list[Memory]:
    return _where(view, f"standing = '{Standing.DISPUTED}' OR instr(data, 'contradicts') OR instr(data, 'supersedes')")


def outlines(view: ReadTransaction) -> list[Outline]:
    """Return a little of each memory that is in force or disputed, because they are too many to load whole."""
    rows = view.db.execute(
        "SELECT id, scope, kind, stakes, "
        "json_extract(data, '$.claim.content', '$.claim.tags', '$.cooled_at', '$.claim.source') "
        "FROM memory WHERE branch IS NULL AND kind IS NOT NULL "
        f"AND ((since <= ?1 AND until > ?1) OR standing = '{Standing.DISPUTED}') ORDER BY number DESC",
        (view.now,),
    )
    return [
        Outline(memory_id, scope, kind, stakes, content, tags or [], cooled_at is not None, source or "")
        for memory_id, scope, kind, stakes, said in rows
        for content, tags, cooled_at, source in [orjson.loads(said)]
    ]


def changed_since(view: ReadTransaction, instant: Instant) -> set[str]:
    """Return the subjects of later events, and the memories that began or ceased to hold later."""
    later = "SELECT number FROM event WHERE at > ?1 AND chain NOT LIKE 'p-%'"
    rows = view.db.execute(
        f"SELECT subject FROM mention WHERE event IN ({later}) "
        "UNION SELECT id FROM memory WHERE since > ?1 OR (until > ?1 AND until < ?2)",
        (instant, FOREVER),
    )
    return {subject for (subject,) in rows}


def _where(view: ReadTransaction, condition: str, *parameters: object) -> list[Memory]:
    view.refresh()
    rows = view.db.execute(f"SELECT data FROM memory WHERE {condition}", parameters)
    return [Memory.model_validate_json(data) for (data,) in rows]
