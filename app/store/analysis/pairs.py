"""The stored results of comparing memories. They are advice and a cache: nothing is lost if they are deleted."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from muniment.app.store.ledger import as_list
from muniment.app.store.memories.waiting import AWAITING, LIVE
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.review.inbox import Likeness, Pair
from muniment.models.review.reasons import Finding

WORDS = "words/1"
"""The method that needs no model. Any other method includes it."""

_EDITION = 2
"""Raise this when the rules or the stored form change. What an earlier edition stored is then compared again."""

_STORED_EDITION = "pairs edition"
_REVISION = "pairs revision"
_HORIZON = "compared through, by "


class Backlog(NamedTuple):
    """Memory can come into force without ever waiting. Either it or the proposals before it must then be compared."""

    new: list[str]
    """Proposals not yet compared, newest first."""
    arrived: list[str]
    outdated: list[str]
    """Of these two, only the shorter is given."""
    horizon: int
    """The last memory's number."""
    moved: bool

    @property
    def ids(self) -> list[str]:
        return [*self.new, *self.arrived, *self.outdated]


def backlog(view: ReadTransaction, method: str) -> Backlog:
    query = f"SELECT id, method FROM memory LEFT JOIN compared USING (id) WHERE {AWAITING} ORDER BY +number DESC"
    new: list[str] = []
    done: list[str] = []
    current = _is_current(view)
    for memory_id, used in view.db.execute(query):
        (done if current and used and method in (WORDS, used) else new).append(memory_id)
    noted = view.settings.get(_HORIZON + method, 0)
    query = (
        "SELECT id FROM memory WHERE number > ?1 AND +standing = 'confirmed' AND +fingerprint IS NOT NULL "
        "AND NOT EXISTS (SELECT 1 FROM compared WHERE id = memory.id AND ?2 IN (method, ?3)) LIMIT ?4"
    )
    arrived = [memory_id for (memory_id,) in view.db.execute(query, (noted, method, WORDS, len(done) + 1))]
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
    insert = f"INSERT OR {'IGNORE' if method == WORDS else 'REPLACE'} INTO"
    with_text = "FROM memory WHERE fingerprint IS NOT NULL AND id IN"
    change.db.executemany(
        f"{insert} pair SELECT ?1, ?2, ?3, ?4, ?5 WHERE (SELECT count(*) {with_text} (?1, ?2)) = 2",
        [(*pair[:2], pair.relation.value, pair.finding.model_dump_json(), pair.nearness) for pair in pairs],
    )
    change.db.executemany(f"{insert} compared SELECT id, ? {with_text} (?)", [(method, each) for each in compared])
    change.settings.increment(_REVISION)


def state(view: ReadTransaction) -> object:
    """It changes whenever the memories or the stored pairs do."""
    return view.ledger.snapshot(), view.settings.get(_REVISION, 0)


def pairs_about(view: ReadTransaction, ids: Iterable[str]) -> list[Pair]:
    wanted = "(SELECT value FROM json_each(:ids))"
    return _live(view, f"(one IN {wanted} OR other IN {wanted})", ids=as_list(ids))


def close_pairs(view: ReadTransaction) -> list[Pair]:
    """Return every conflict, revision and duplicate."""
    return _live(view, "relation IN ('conflict', 'revises', 'duplicate')")


def still_live(view: ReadTransaction, pairs: Sequence[Pair]) -> list[Pair]:
    """For pairs that were never stored."""
    query = f"SELECT id FROM memory WHERE id IN (SELECT value FROM json_each(:ids)) AND {LIVE}"
    ends = as_list({end for pair in pairs for end in (pair.one, pair.other)})
    live = {memory_id for (memory_id,) in view.db.execute(query, {"now": view.now, "ids": ends})}
    return [pair for pair in pairs if pair.one in live and pair.other in live]


def _is_current(view: ReadTransaction) -> bool:
    return view.settings.get(_STORED_EDITION, 1) == _EDITION


def _live(view: ReadTransaction, condition: str, **parameters: str) -> list[Pair]:
    if not _is_current(view):
        return []
    ends = " AND ".join(f"EXISTS (SELECT 1 FROM memory WHERE id = {end} AND {LIVE})" for end in ("one", "other"))
    rows = view.db.execute(f"SELECT * FROM pair WHERE {condition} AND {ends}", {"now": view.now, **parameters})
    return [
        Pair(one, other, Likeness(relation), Finding.model_validate_json(reason), nearness)
        for one, other, relation, reason, nearness in rows
    ]
