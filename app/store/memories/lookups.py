"""The queries behind checks, rules, cooling, branches, diffs and the atlas. Plain SQL: hooks wait on some."""

from collections.abc import Collection
from typing import NamedTuple

import orjson

from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import FOREVER, Instant
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Standing

_CONFIRMED = f"standing = '{Standing.CONFIRMED}'"


class Outline(NamedTuple):
    id: str
    scope: str
    kind: str
    stakes: str
    content: str
    tags: list[str]
    cooled: bool


def maybe_due(view: ReadTransaction) -> list[Memory]:
    return _where(view, "json_extract(data, '$.check_from') <= ?", view.now)


def in_force_with(view: ReadTransaction, terms: Collection[str], promoted_after: Instant) -> list[Memory]:
    """A few of the newest that hold every term."""
    query = " AND ".join(f'"{term}"' for term in terms)
    return _where(
        view,
        "number IN (SELECT rowid FROM memory_search WHERE memory_search MATCH ?1) AND since <= ?2 AND until > ?2 "
        "AND branch IS NULL AND json_extract(data, '$.promoted_at') >= ?3 ORDER BY number DESC LIMIT 5",
        query,
        view.now,
        promoted_after,
    )


def proposed_by(view: ReadTransaction, author: str | None, *, pending_since: Instant | None = None) -> list[Memory]:
    """One agent's proposals, or every agent's; oldest first."""
    which = "author = ?1" if author else "?1 IS NULL AND author LIKE 'agent:%'"
    if pending_since is None:
        return _where(view, f"{which} ORDER BY number", author)
    waiting = f"standing = '{Standing.PENDING}' AND recorded_at > ?2"
    return _where(view, f"{which} AND {waiting} ORDER BY number", author, pending_since)


def settled_before(view: ReadTransaction, instant: Instant) -> list[Memory]:
    """What is in force and is not must-keep, and has held since before then."""
    return _where(view, f"{_CONFIRMED} AND NOT must_keep AND since <= ? AND until > ?", instant, view.now)


def on_branches(view: ReadTransaction) -> list[Memory]:
    return _where(view, "branch IS NOT NULL ORDER BY number")


def maybe_with_proposed_links(view: ReadTransaction) -> list[Memory]:
    return _where(view, "json_extract(data, '$.check_from') = 0")


def maybe_opposed(view: ReadTransaction) -> list[Memory]:
    return _where(view, f"standing = '{Standing.DISPUTED}' OR instr(data, 'contradicts') OR instr(data, 'supersedes')")


def outlines(view: ReadTransaction) -> list[Outline]:
    """A little of everything canonical that is in force or disputed, which is too much to load whole."""
    rows = view.db.execute(
        "SELECT id, scope, kind, stakes, json_extract(data, '$.claim.content', '$.claim.tags', '$.cooled_at') "
        "FROM memory WHERE branch IS NULL AND kind IS NOT NULL "
        f"AND ((since <= ?1 AND until > ?1) OR standing = '{Standing.DISPUTED}') ORDER BY number DESC",
        (view.now,),
    )
    return [
        Outline(memory_id, scope, kind, stakes, content, tags or [], cooled_at is not None)
        for memory_id, scope, kind, stakes, said in rows
        for content, tags, cooled_at in [orjson.loads(said)]
    ]


def stirred_since(view: ReadTransaction, instant: Instant) -> set[str]:
    """The subjects of later events, and the memories that began or ceased to hold later."""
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
