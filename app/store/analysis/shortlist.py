"""Finding the few memories that are worth comparing with one. Lookups are remembered for one reading of the store."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import orjson

from muniment.app.packets.terms import terms
from muniment.app.store.ledger import as_list
from muniment.app.store.memories.waiting import AWAITING, LIVE, waiting_numbers
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import FOREVER, Instant
from muniment.models.progress import in_batches
from muniment.models.scopes import overlaps

_COMMON = 1_500
"""A word that so many memories hold tells little by itself, and is dear to look up."""
_MOST_TERMS = 24
_READ_AT_ONCE = 10


class Candidate(NamedTuple):
    id: str
    content: str
    kind: str
    source: str
    scope: str
    branch: str | None
    waiting: bool
    valid_from: Instant
    valid_to: Instant

    def can_meet(self, other: "Candidate") -> bool:
        """Whether one packet could carry both, with at least one of them still to be decided."""
        return (
            self.id != other.id
            and (self.waiting or other.waiting)
            and overlaps(self.scope, other.scope)
            and (None in (self.branch, other.branch) or self.branch == other.branch)
            and max(self.valid_from, other.valid_from) <= min(self.valid_to, other.valid_to)
        )


class Shortlist:
    def __init__(self, view: ReadTransaction) -> None:
        self._view = view
        self._postings: dict[str, list[int]] = {}
        self._numbered: dict[int, Candidate | None] = {}

    def named(self, ids: Sequence[str]) -> list[Candidate]:
        """In the order asked, without those that are neither waiting nor in force."""
        found = {each.id: each for each in self._load("id", ids).values()}
        return [found[each] for each in ids if each in found]

    def by_words(self, text: str, limit: int) -> tuple[Iterator[Candidate], Iterator[Candidate]]:
        """Those in force and those that wait, each best first, and read only as far as they are followed.

        Rare words count most, and ties go to the older. Common words count only all together.
        """
        quoted = [f'"{term}"' for term in list(dict.fromkeys(terms(text)))[:_MOST_TERMS]]
        lists = [held for each in quoted if len(held := self._holders(each)) < _COMMON]
        if common := sorted(each for each in quoted if len(self._holders(each)) == _COMMON):
            lists.append(self._holders(" AND ".join(common)))
        scores: defaultdict[int, float] = defaultdict(float)
        for held in lists:
            weight = math.log(100 * _COMMON / (len(held) + 1))
            for number in held:
                scores[number] += weight
        best = sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:limit]
        waiting = self._waiting
        return self._live([n for n in best if n not in waiting]), self._live([n for n in best if n in waiting])

    @cached_property
    def _waiting(self) -> set[int]:
        return waiting_numbers(self._view)

    def _live(self, numbers: Sequence[int]) -> Iterator[Candidate]:
        for batch in in_batches(numbers, _READ_AT_ONCE):
            if unseen := [number for number in batch if number not in self._numbered]:
                self._numbered |= dict.fromkeys(unseen) | self._load("number", unseen)
            yield from (candidate for number in batch if (candidate := self._numbered[number]))

    def _holders(self, match: str) -> list[int]:
        if match not in self._postings:
            newest = "SELECT rowid FROM memory_search(?) ORDER BY rowid DESC LIMIT ?"
            found = self._view.db.execute(f"SELECT json_group_array(rowid) FROM ({newest})", (match, _COMMON))
            self._postings[match] = orjson.loads(found.fetchone()[0])
        return self._postings[match]

    def _load(self, column: str, values: Iterable[object]) -> dict[int, Candidate]:
        query = (
            "SELECT number, id, data ->> '$.claim.content', kind, coalesce(data ->> '$.claim.source', ''), "
            f"scope, branch, {AWAITING}, "
            "coalesce(data ->> '$.facts.valid_from', -:forever), coalesce(data ->> '$.facts.valid_to', :forever) "
            f"FROM memory WHERE {column} IN (SELECT value FROM json_each(:values)) AND {LIVE}"
        )
        rows = self._view.db.execute(query, {"values": as_list(values), "now": self._view.now, "forever": FOREVER})
        return {number: Candidate._make(row) for number, *row in rows}
