"""The stored results of comparing memories. They are advice and a cache: nothing is lost if they are deleted."""

from collections.abc import Iterable
from typing import NamedTuple

from muniment.app.store.change import Change
from muniment.app.store.ledger import as_list
from muniment.app.store.view import View
from muniment.app.store.waiting import AWAITING, LIVE
from muniment.models.inbox import Likeness, Pair

WORDS = "words/1"
"""The method that needs no model. Any other method includes it."""

_REVISION = "pairs revision"


class Backlog(NamedTuple):
    ids: list[str]
    """Newest first."""
    horizon: int | None
    """The last memory's number, to note once all these are compared. None if it is noted already."""


def backlog(view: View, method: str) -> Backlog:
    """Proposals not yet compared, and what it takes to compare the rest with memory that came into force since."""
    query = f"SELECT id, method FROM memory LEFT JOIN compared USING (id) WHERE {AWAITING} ORDER BY number DESC"
    due: list[str] = []
    done: list[str] = []
    for memory_id, used in view.db.execute(query):
        (done if used and method in (WORDS, used) else due).append(memory_id)
    noted = view.settings.get(f"compared through, by {method}", 0)
    query = (
        "SELECT id FROM memory WHERE number > ? AND +standing = 'confirmed' AND +fingerprint IS NOT NULL "
        "AND id NOT IN (SELECT id FROM compared WHERE ? IN (method, ?)) LIMIT ?"
    )
    arrived = [memory_id for (memory_id,) in view.db.execute(query, (noted, method, WORDS, len(done) + 1))]
    (last,) = view.db.execute("SELECT coalesce(max(number), 0) FROM memory").fetchone()
    return Backlog(due + min(arrived, done, key=len), None if last == noted else last)


def note_horizon(change: Change, method: str, horizon: int) -> None:
    change.settings.put(f"compared through, by {method}", horizon)


def store_pairs(change: Change, method: str, compared: Iterable[str], pairs: Iterable[Pair]) -> None:
    """They were found outside the lock, so any about a text that has been erased meanwhile is dropped."""
    insert = f"INSERT OR {'IGNORE' if method == WORDS else 'REPLACE'} INTO"
    with_text = "FROM memory WHERE fingerprint IS NOT NULL AND id IN"
    change.db.executemany(
        f"{insert} pair SELECT ?1, ?2, ?3, ?4, ?5 WHERE (SELECT count(*) {with_text} (?1, ?2)) = 2",
        [(*pair[:2], pair.relation.value, pair.reason, pair.nearness) for pair in pairs],
    )
    change.db.executemany(f"{insert} compared SELECT id, ? {with_text} (?)", [(method, each) for each in compared])
    change.settings.put(_REVISION, revision(change) + 1)


def revision(view: View) -> int:
    return view.settings.get(_REVISION, 0)


def pairs_about(view: View, ids: Iterable[str]) -> list[Pair]:
    wanted = "(SELECT value FROM json_each(:ids))"
    return _live(view, f"(one IN {wanted} OR other IN {wanted})", ids=as_list(ids))


def close_pairs(view: View) -> list[Pair]:
    """Every conflict and duplicate."""
    return _live(view, "relation IN ('conflict', 'duplicate')")


def _live(view: View, condition: str, **parameters: str) -> list[Pair]:
    ends = " AND ".join(f"EXISTS (SELECT 1 FROM memory WHERE id = {end} AND {LIVE})" for end in ("one", "other"))
    rows = view.db.execute(f"SELECT * FROM pair WHERE {condition} AND {ends}", {"now": view.now, **parameters})
    return [Pair(one, other, Likeness(relation), *rest) for one, other, relation, *rest in rows]
