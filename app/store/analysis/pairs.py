"""This module stores the results of comparing memories. They are only advice, so deleting them loses nothing."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from muniment.app.governance.lineage import heirs
from muniment.app.governance.triage import beside_turned_down
from muniment.app.store.ledger import as_list
from muniment.app.store.memories.waiting import AWAITING, COMPARABLE, TURNED_DOWN
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.review.inbox import Likeness, Pair
from muniment.models.review.reasons import Finding, Ground, finding
from muniment.models.vocabulary import Standing

WORDS = "words/1"
"""This method needs no model. Any other method includes it."""

_EDITION = 2
"""Raise this when the rules or the stored form change. What an earlier edition stored is then compared again."""

_STORED_EDITION = "pairs edition"
_REVISION = "pairs revision"
_HORIZON = "compared through, by "
_COMPARED = f"EXISTS (SELECT 1 FROM compared WHERE id = memory.id AND :method IN (method, '{WORDS}'))"
_ARRIVED = f"number > :noted AND +standing = 'confirmed' AND +fingerprint IS NOT NULL AND NOT {_COMPARED}"


class Backlog(NamedTuple):
    """Memory can come into force without ever waiting. Either it or the proposals before it must then be compared."""

    new: list[str]
    """These proposals have not been compared yet. The newest comes first."""
    arrived: list[str]
    outdated: list[str]
    """Of these two, only the shorter is given."""
    horizon: int
    """This is the last memory's number."""
    moved: bool

    @property
    def ids(self) -> list[str]:
        return [*self.new, *self.arrived, *self.outdated]


def backlog(view: ReadTransaction, method: str) -> Backlog:
    noted = view.settings.get(_HORIZON + method, 0)
    known = {"current": _is_current(view), "method": method, "noted": noted}

    def ids(condition: str, most: int = -1) -> list[str]:
        query = f"SELECT id FROM memory WHERE {condition} LIMIT :most"
        return [memory_id for (memory_id,) in view.db.execute(query, known | {"most": most})]

    new = ids(f"{AWAITING} AND NOT (:current AND {_COMPARED}) ORDER BY +number DESC")
    arrived, done = ids(_ARRIVED, 1), list[str]()
    if arrived:
        done = ids(f"{AWAITING} AND :current AND {_COMPARED} ORDER BY +number DESC")
        arrived = ids(_ARRIVED, len(done) + 1)
    (last,) = view.db.execute("SELECT coalesce(max(number), 0) FROM memory").fetchone()
    arrived, outdated = (arrived, []) if len(arrived) <= len(done) else ([], done)
    return Backlog(new, arrived, outdated, last, moved=last != noted)


def move_on(change: WriteTransaction, method: str, past: Backlog) -> None:
    """Its outdated proposals become new ones, and nothing up to its horizon counts as having arrived."""
    change.db.executemany("DELETE FROM compared WHERE id = ?", [(each,) for each in past.outdated])
    change.settings.put(_HORIZON + method, past.horizon)


def store_pairs(change: WriteTransaction, method: str, compared: Iterable[str], pairs: Iterable[Pair]) -> None:
    """They were found outside the lock, so any about a text that has been erased meanwhile is dropped."""
    if not _is_current(change):
        change.db.execute("DELETE FROM pair")
        change.db.execute("DELETE FROM compared")
        change.settings.put(_STORED_EDITION, _EDITION)
    # Words only add to what is known. The models correct them, but keep what they found from the other end.
    found_before = "EXISTS (SELECT 1 FROM compared WHERE id IN (one, other) AND method = ?6)"
    replaces = f"relation = 'related' OR (?6 != '{WORDS}' AND (?3 != 'related' OR NOT {found_before}))"
    with_text = "FROM memory WHERE fingerprint IS NOT NULL AND id IN"
    change.db.executemany(
        f"INSERT INTO pair SELECT ?1, ?2, ?3, ?4, ?5 WHERE (SELECT count(*) {with_text} (?1, ?2)) = 2 "
        f"ON CONFLICT DO UPDATE SET relation = ?3, reason = ?4, nearness = ?5 WHERE {replaces}",
        [(*pair[:2], pair.relation.value, pair.finding.model_dump_json(), pair.nearness, method) for pair in pairs],
    )
    insert = f"INSERT OR {'IGNORE' if method == WORDS else 'REPLACE'} INTO"
    change.db.executemany(f"{insert} compared SELECT id, ? {with_text} (?)", [(method, each) for each in compared])
    change.settings.increment(_REVISION)


def state(view: ReadTransaction) -> object:
    """Return a value that changes whenever the memories or the stored pairs do."""
    return view.ledger.snapshot(), view.settings.get(_REVISION, 0)


def in_force_ids(view: ReadTransaction) -> dict[str, str]:
    """Map each memory in force to its scope."""
    query = f"SELECT id, scope FROM memory WHERE standing = 'confirmed' AND {COMPARABLE} ORDER BY number"
    return dict(view.db.execute(query, {"now": view.now}).fetchall())


def pairs_about(view: ReadTransaction, ids: Iterable[str]) -> list[Pair]:
    wanted = "(SELECT value FROM json_each(:ids))"
    return _stored(view, f"(one IN {wanted} OR other IN {wanted})", ids=as_list(ids))


def close_pairs(view: ReadTransaction) -> list[Pair]:
    """Return every conflict, revision and duplicate that concerns a proposal."""
    waits = f"EXISTS (SELECT 1 FROM memory WHERE id IN (one, other) AND {AWAITING})"
    return _stored(view, f"relation IN ('conflict', 'revises', 'duplicate') AND {waits}")


def still_comparable(view: ReadTransaction, pairs: Sequence[Pair]) -> list[Pair]:
    """Keep the pairs whose ends can still be compared, and note where one was turned down.

    A proposal that bore closely on a memory goes on bearing on whatever has since taken that memory's place.
    """
    refusals = _refusals(view, pairs)
    inherited = [each for pair in pairs for each in _inherited(view, pair, refusals)]
    refusals |= _refusals(view, inherited)
    kept = []
    for pair in (*pairs, *inherited):
        if pair.one in refusals and pair.other in refusals:
            refusal = refusals[pair.one] or refusals[pair.other]
            kept.append(beside_turned_down(pair, Standing(refusal)) if refusal else pair)
    return kept


def _inherited(view: ReadTransaction, pair: Pair, comparable: Container[str]) -> Iterator[Pair]:
    if pair.relation is not Likeness.RELATED and (pair.one in comparable) != (pair.other in comparable):
        stays, gone = (pair.one, pair.other) if pair.one in comparable else (pair.other, pair.one)
        ended = view.memory(gone)
        for heir in heirs(ended, view.memory) if ended else ():
            if heir.id not in (stays, gone):
                merged = ended and ended.standing is Standing.MERGED and not ended.successors
                moved = pair._replace(one=stays, other=heir.id)
                yield moved if merged else moved._replace(relation=Likeness.REVISES, finding=finding(Ground.SUCCESSOR))


def _refusals(view: ReadTransaction, pairs: Sequence[Pair]) -> dict[str, str | None]:
    """Map each end that can still be compared to its standing if it was turned down, and otherwise to None."""
    query = (
        f"SELECT id, CASE WHEN {TURNED_DOWN} THEN standing END FROM memory "
        f"WHERE id IN (SELECT value FROM json_each(:ids)) AND {COMPARABLE}"
    )
    ends = as_list({end for pair in pairs for end in (pair.one, pair.other)})
    return dict(view.db.execute(query, {"now": view.now, "ids": ends}).fetchall())


def _is_current(view: ReadTransaction) -> bool:
    return view.settings.get(_STORED_EDITION, 1) == _EDITION


def _stored(view: ReadTransaction, condition: str, **parameters: str) -> list[Pair]:
    if not _is_current(view):
        return []
    rows = view.db.execute(f"SELECT * FROM pair WHERE {condition}", parameters)
    pairs = [Pair(one, two, Likeness(relation), _finding(why), near) for one, two, relation, why, near in rows]
    return still_comparable(view, pairs)


_finding = lru_cache(maxsize=1024)(Finding.model_validate_json)
