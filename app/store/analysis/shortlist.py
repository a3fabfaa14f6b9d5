"""A shortlist finds the few memories that are worth comparing with one. It lasts for one reading of the store."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import orjson

from muniment.app.packets.terms import terms
from muniment.app.store.ledger import as_list
from muniment.app.store.memories.waiting import AWAITING, COMPARABLE, TURNED_DOWN, waiting_numbers
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import FOREVER, Instant
from muniment.models.memories.graph import GRAPH_TAG
from muniment.models.progress import in_batches
from muniment.models.review.groups import Group
from muniment.models.scopes import overlaps

_COMMON = 1_500
"""A word that so many memories hold tells little by itself, and is slow to look up."""
_MOST_TERMS = 24
_LOADED_AT_ONCE = 10
_GROUP = (
    f"CASE WHEN {AWAITING} THEN '{Group.WAITING}' WHEN {TURNED_DOWN} THEN '{Group.TURNED_DOWN}' "
    f"WHEN must_keep AND kind = 'caution' THEN '{Group.CAUTION}' ELSE '{Group.IN_FORCE}' END"
)


class Candidate(NamedTuple):
    id: str
    content: str
    kind: str
    source: str
    author: str
    scope: str
    branch: str | None
    group: Group
    in_graph: bool
    valid_from: Instant
    valid_to: Instant

    @property
    def waiting(self) -> bool:
        return self.group is Group.WAITING

    def can_meet(self, other: "Candidate") -> bool:
        """Say whether one packet could carry both."""
        return (
            self.id != other.id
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
        """Load them in the order asked, leaving out those that have ended or been erased."""
        found = {each.id: each for each in self._load("id", ids).values()}
        return [found[each] for each in ids if each in found]

    def by_words(self, text: str, limit: int) -> list[Candidate]:
        """Return what shares most with the text, best first: up to `limit` memories that wait, and as many others."""
        best, waiting = self._ranked(text), self._waiting
        groups = (islice((each for each in best if (each in waiting) is waits), limit) for waits in (False, True))
        return self._numbers([each for group in groups for each in group])

    def decided_by_words(self, text: str, limit: int) -> Iterator[Candidate]:
        """Yield those of `by_words` that do not wait. They are loaded a few at a time, as they are asked for."""
        waiting = self._waiting
        best = list(islice((each for each in self._ranked(text) if each not in waiting), limit))
        for numbers in in_batches(best, _LOADED_AT_ONCE):
            yield from self._numbers(numbers)

    def _ranked(self, text: str) -> list[int]:
        """Rare words count most, and ties go to the older. Common words count only all together."""
        quoted = [f'"{term}"' for term in list(dict.fromkeys(terms(text)))[:_MOST_TERMS]]
        lists = [held for each in quoted if len(held := self._holders(each)) < _COMMON]
        if common := sorted(each for each in quoted if len(self._holders(each)) == _COMMON):
            lists.append(self._holders(" AND ".join(common)))
        scores: defaultdict[int, float] = defaultdict(float)
        for held in lists:
            weight = math.log(100 * _COMMON / (len(held) + 1))
            for number in held:
                scores[number] += weight
        return sorted(sorted(scores), key=scores.__getitem__, reverse=True)

    @cached_property
    def _waiting(self) -> set[int]:
        return waiting_numbers(self._view)

    def _numbers(self, numbers: Sequence[int]) -> list[Candidate]:
        if unseen := [number for number in numbers if number not in self._numbered]:
            self._numbered |= dict.fromkeys(unseen) | self._load("number", unseen)
        return [candidate for number in numbers if (candidate := self._numbered[number])]

    def _holders(self, match: str) -> list[int]:
        if match not in self._postings:
            newest = "SELECT rowid FROM memory_search(?) ORDER BY rowid DESC LIMIT ?"
            found = self._view.db.execute(f"SELECT json_group_array(rowid) FROM ({newest})", (match, _COMMON))
            self._postings[match] = orjson.loads(found.fetchone()[0])
        return self._postings[match]

    def _load(self, column: str, values: Iterable[object]) -> dict[int, Candidate]:
        query = (
            "SELECT number, id, data ->> '$.claim.content', kind, coalesce(data ->> '$.claim.source', ''), "
            f"author, scope, branch, {_GROUP}, "
            f"instr(coalesce(data ->> '$.claim.tags', ''), '\"{GRAPH_TAG}\"') > 0, "
            "coalesce(data ->> '$.facts.valid_from', -:forever), coalesce(data ->> '$.facts.valid_to', :forever) "
            f"FROM memory WHERE {column} IN (SELECT value FROM json_each(:values)) AND {COMPARABLE}"
        )
        rows = self._view.db.execute(query, {"values": as_list(values), "now": self._view.now, "forever": FOREVER})
        return {number: Candidate._make((*row[:7], Group(row[7]), *row[8:])) for number, *row in rows}
