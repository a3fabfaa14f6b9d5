"""What one request may draw on. Ranking sees nothing else, so nothing else can influence a packet."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache, cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from muniment.app.governance.policy import GOVERNING_KINDS
from muniment.app.ledger.encoding import opaque, opaque_scope
from muniment.app.packets.terms import terms
from muniment.models.instants import FOREVER, Instant
from muniment.models.memories.memory import Memory
from muniment.models.packets.packet import PacketRequest
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Disposition, Kind, Level, Standing

_WEIGHTY_KINDS = GOVERNING_KINDS | {Kind.OPEN_QUESTION}


class Weight(IntEnum):
    """How firmly an entry claims a place, whatever the purpose."""

    COOLED = 0
    BACKGROUND = 1
    GOVERNING = 2
    MUST_KEEP = 3


class Entry(NamedTuple):
    """The little that selection needs to know of a memory that some packet could carry."""

    id: str
    scope: str
    boundary: int
    branch: str | None
    since: Instant
    until: Instant
    weight: int
    stakes: int
    terms: str | None
    """Between spaces. None if this device lacks the text."""


class Visibility(NamedTuple):
    """A request's scope, boundary and branch, in the opaque terms of event headers."""

    scope: str
    boundary: int
    branch: str | None

    @classmethod
    def of(cls, workspace: str, request: PacketRequest) -> "Visibility":
        branch = opaque(workspace, f"branch {request.branch}") if request.branch else None
        return cls(opaque_scope(workspace, request.scope), request.boundary.rank, branch)

    def sees(self, memory: Memory) -> bool:
        facts = memory.facts
        within = encloses(facts.scope, self.scope) and facts.branch in (None, self.branch)
        return within and facts.boundary.rank <= self.boundary


def entry_of(memory: Memory) -> Entry | None:
    """None for whatever no packet may carry: the unreviewed, the rejected and the erased."""
    approved = any(ruling.facts.disposition is Disposition.PROMOTE for ruling in memory.rulings)
    timeless = memory.standing is Standing.RULED_OUT or (memory.standing is Standing.DISPUTED and approved)
    since, until = (-FOREVER, FOREVER) if timeless else (memory.since, memory.until)
    if memory.erased or since is None or since >= until:
        return None
    claim, facts = memory.claim, memory.facts
    governs = timeless or (claim is not None and claim.kind in _WEIGHTY_KINDS)
    weight = Weight.GOVERNING if governs else Weight.BACKGROUND
    return Entry(
        id=memory.id,
        scope=facts.scope,
        boundary=facts.boundary.rank,
        branch=facts.branch,
        since=since,
        until=until,
        weight=Weight.MUST_KEEP if memory.must_keep else Weight.COOLED if memory.cooled_at and not timeless else weight,
        stakes=(claim.stakes if claim else Level.LOW).rank,
        terms=f" {' '.join(terms(' '.join((claim.content, *claim.tags))))} " if claim else None,
    )


class Corpus:
    def __init__(self, entries: Iterable[Entry], visibility: Visibility, valid_at: Instant) -> None:
        self.visibility = visibility
        self.eligible: dict[str, Entry] = {}
        self.missing: list[str] = []
        """Within reach, but without text on this device."""
        self.withheld = False
        self.narrower = 0
        self.postings: dict[str, dict[str, int]] = {}
        """The lexical ranker's memo: for a term, its score in each memory."""
        self._by_weight: dict[int, list[Entry]] = {weight: [] for weight in Weight}
        self._ordered: dict[Weight, list[str]] = {}
        entries = list(entries)
        edges = {-FOREVER, FOREVER, *map(attrgetter("since"), entries), *map(attrgetter("until"), entries)}
        self._from = max(edge for edge in edges if edge <= valid_at)
        self._until = min(edge for edge in edges if edge > valid_at)
        branches = (None, visibility.branch)
        self._admit(each for each in entries if each.since <= valid_at < each.until and each.branch in branches)

    def stands_at(self, valid_at: Instant) -> bool:
        """Whether it would come out the same at another valid time."""
        return self._from <= valid_at < self._until

    def weighing(self, weight: Weight) -> Iterator[str]:
        """Highest stakes first, then by id. They are sorted only if a packet gets as far as them."""
        if weight not in self._ordered:
            entries = sorted(self._by_weight[weight], key=attrgetter("id"))
            self._ordered[weight] = [each.id for each in sorted(entries, key=attrgetter("stakes"), reverse=True)]
        yield from self._ordered[weight]

    def count(self, weight: Weight) -> int:
        return len(self._by_weight[weight])

    @cached_property
    def total_terms(self) -> int:
        return self._all_terms[0].count(" ") - len(self.eligible)

    def holding(self, term: str) -> dict[str, str]:
        """The terms of each eligible memory that has this one."""
        text, ends, entries = self._all_terms
        wanted, found, start = f" {term} ", {}, 0
        while (at := text.find(wanted, start)) >= 0:
            index = bisect_right(ends, at)
            found[entries[index].id], start = entries[index].terms or "", ends[index]
        return found

    @cached_property
    def _all_terms(self) -> tuple[str, list[int], list[Entry]]:
        """One string is searched far faster than many, and is ready sooner than an index."""
        entries = list(self.eligible.values())
        texts = [entry.terms or "" for entry in entries]
        return "".join(texts), list(accumulate(map(len, texts))), entries

    def _admit(self, entries: Iterable[Entry]) -> None:
        scope, boundary = self.visibility.scope, self.visibility.boundary
        nests = cache(encloses)
        for entry in entries:
            permitted = entry.boundary <= boundary
            if not nests(entry.scope, scope):
                self.narrower += permitted and nests(scope, entry.scope)
            elif permitted and entry.terms is not None:
                self.eligible[entry.id] = entry
                self._by_weight[entry.weight].append(entry)
            else:
                self.withheld = True
                self.missing += [entry.id] if permitted else []
