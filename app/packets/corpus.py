"""A corpus is the memory that one request may draw on. Ranking sees nothing else, so nothing else sways a packet."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from operator import attrgetter
from typing import NamedTuple

from muniment.app.governance.plans import announced_at
from muniment.app.governance.policy import GOVERNING_KINDS
from muniment.app.ledger.encoding import letters, opaque, opaque_scope
from muniment.app.packets.generality import for_place_in_section, generality
from muniment.app.packets.sameness import wording_key
from muniment.app.packets.term_index import TermIndex
from muniment.app.packets.terms import terms
from muniment.models.files.imports import IMPORTER
from muniment.models.instants import FOREVER, Instant
from muniment.models.memories.claim import Claim
from muniment.models.memories.conditions import ALWAYS, AppliesWhen
from muniment.models.memories.headings import parted, place_in_file
from muniment.models.memories.memory import Memory
from muniment.models.packets.packet import PacketRequest
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Disposition, Kind, Level, Relation, Standing

_WEIGHTY_KINDS = GOVERNING_KINDS | {Kind.OPEN_QUESTION}
_LONGEST_SECTION = 40
_LAST_PLACE = 12


class Weight(IntEnum):
    """A weight says how firmly an entry claims a place, whatever the purpose."""

    COOLED = 0
    BACKGROUND = 1
    GOVERNING = 2
    MUST_KEEP = 3


class Entry(NamedTuple):
    """An entry holds the few facts that selection needs about a memory that some packet could carry."""

    id: str
    scope: str
    boundary: int
    branch: str | None
    since: Instant
    until: Instant
    weight: int
    stakes: int
    terms: str | None
    """The terms are joined by spaces. This and the fields below are empty if this device lacks the text."""
    condition: str | None = None
    """It is the JSON of `applies_when`, if the memory has a condition."""
    guard: int = 0
    decided: Instant = 0
    """A person decided on it then. It is 0 for what an import or a rule brought."""
    generality: int = 0
    contested: bool = False
    """It is a side of a dispute or of a confirmed conflict, though the other side may no longer hold."""
    size: int = 0
    """It is the number of characters below its headings."""
    says: str | None = None
    """It is the same for memories that say the same."""
    file: str | None = None
    announced: Instant | None = None
    """A plan is served from then until its start, as upcoming."""
    section: str | None = None
    """It is the same for the statements under one heading of one file."""
    line: int = 0

    @property
    def applies_when(self) -> AppliesWhen:
        return condition_from(self.condition) if self.condition else ALWAYS

    def repeats(self, other: "Entry") -> bool:
        """Say whether it adds nothing to the other. Within one file, the same words are meant for two subjects."""
        same = self.says == other.says and self.id != other.id and (self.file is None or self.file != other.file)
        return same and other.condition in (None, self.condition) and not (self.contested or other.contested)


@lru_cache(maxsize=4096)
def condition_from(stored: str) -> AppliesWhen:
    return AppliesWhen.model_validate_json(stored)


class Visibility(NamedTuple):
    """This holds a request's scope, boundary and branch, in the opaque form that event headers use."""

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
    """Return the memory's entry, or None if no packet may carry it: it is unreviewed, rejected or erased."""
    promoted = any(ruling.facts.disposition is Disposition.PROMOTE for ruling in memory.rulings)
    approved = promoted and memory.promoted_at is not None
    timeless = memory.standing is Standing.RULED_OUT or (memory.standing is Standing.DISPUTED and approved)
    since, until = (-FOREVER, FOREVER) if timeless else (memory.since, memory.until)
    if memory.erased or since is None or since >= until:
        return None
    claim, facts = memory.claim, memory.facts
    governs = timeless or (claim is not None and claim.kind in _WEIGHTY_KINDS)
    weight = Weight.GOVERNING if governs else Weight.BACKGROUND
    entry = Entry(
        id=memory.id,
        scope=facts.scope,
        boundary=facts.boundary.rank,
        branch=facts.branch,
        since=since,
        until=until,
        weight=Weight.MUST_KEEP if memory.must_keep else Weight.COOLED if memory.cooled_at and not timeless else weight,
        stakes=(claim.stakes if claim else Level.LOW).rank,
        terms=None,
    )
    return _with_wording(entry, memory, claim) if claim else entry


def _with_wording(entry: Entry, memory: Memory, claim: Claim) -> Entry:
    when, place = claim.applies_when, place_in_file(claim.source)
    headings, text = parted(claim.content, claim.source)
    # An edit that leaves an imported statement's words alone, such as renaming its project, dates the new version back.
    reclassified = place is not None and claim.author.startswith("human:") and claim.valid_from is not None
    by_a_person = not (claim.author == IMPORTER or reclassified or memory.rule)
    conflicts = (link for link in memory.links if link.relation is Relation.CONTRADICTS and link.confirmed)
    return entry._replace(
        terms=f" {' '.join(terms(' '.join((claim.content, *claim.tags, when.topic))))} ",
        condition=when.model_dump_json(exclude_defaults=True) if when else None,
        guard=memory.guard.rank,
        decided=(memory.promoted_at or memory.recorded_at) if by_a_person else 0,
        generality=generality(claim),
        contested=bool(memory.rivals) or any(conflicts),
        size=len(text),
        # What was ruled out, or stands in for something else, never says the same as anything.
        says=memory.id if memory.standing is Standing.RULED_OUT or any(memory.outgoing()) else wording_key(claim),
        file=place[0] if place else None,
        section=letters("\0".join((place[0], *headings)).encode()) if place else None,
        line=place[1] if place else 0,
        announced=announced_at(memory),
    )


class Corpus:
    def __init__(
        self, entries: Iterable[Entry], visibility: Visibility, valid_at: Instant, *, upcoming: bool = True
    ) -> None:
        """The first release's packets held no `upcoming` plans, and are replayed without them."""
        self.visibility = visibility
        self.eligible: dict[str, Entry] = {}
        self.missing: list[str] = []
        """These memories are within the request's reach, but this device lacks their text."""
        self.withheld = False
        self.narrower = 0
        self.postings: dict[str, dict[str, int]] = {}
        """The lexical ranker caches here each term's score in each memory."""
        self._by_weight: dict[int, list[Entry]] = {weight: [] for weight in Weight}
        self._ordered: dict[Weight, list[str]] = {}
        entries = list(entries)
        edges = {-FOREVER, FOREVER, *map(attrgetter("since"), entries), *map(attrgetter("until"), entries)}
        plans = list(filter(attrgetter("announced"), entries)) if upcoming else []
        edges.update(map(attrgetter("announced"), plans))
        self._from = max(edge for edge in edges if edge <= valid_at)
        self._until = min(edge for edge in edges if edge > valid_at)
        branches = (None, visibility.branch)
        self._admit(each for each in entries if each.since <= valid_at < each.until and each.branch in branches)
        self._admit(
            each for each in plans if (each.announced or 0) <= valid_at < each.since and each.branch in branches
        )

    def stands_at(self, valid_at: Instant) -> bool:
        """Say whether the corpus would be the same at another valid time."""
        return self._from <= valid_at < self._until

    def weighing(self, weight: Weight) -> Iterator[str]:
        """Yield the ids of one weight, highest stakes first. They are sorted only if a packet gets this far."""
        if weight not in self._ordered:
            entries = sorted(self._by_weight[weight], key=attrgetter("id"))
            self._ordered[weight] = [each.id for each in sorted(entries, key=attrgetter("stakes"), reverse=True)]
        yield from self._ordered[weight]

    def count(self, weight: Weight) -> int:
        return len(self._by_weight[weight])

    @cached_property
    def by_condition(self) -> dict[str, list[Entry]]:
        """Group the entries that have a condition by it. A project has few conditions, and many entries."""
        groups: dict[str, list[Entry]] = {}
        for entry in filter(attrgetter("condition"), self.eligible.values()):
            groups.setdefault(entry.condition or "", []).append(entry)
        return groups

    @cached_property
    def conditional(self) -> set[str]:
        return {entry.id for group in self.by_condition.values() for entry in group}

    @cached_property
    def for_paths(self) -> set[str]:
        return {each for each in self.conditional if self.eligible[each].applies_when.paths}

    @cached_property
    def for_commands(self) -> list[str]:
        """These wait for a command. A client without hooks can never say that it is about to run one."""
        return sorted(each for each in self.conditional if self.eligible[each].applies_when.commands)

    @cached_property
    def guarded(self) -> bool:
        return any(entry.guard for group in self.by_condition.values() for entry in group)

    @cached_property
    def file_names(self) -> set[str]:
        """Statements were imported from files with these names, in any folder."""
        return {file.rpartition("/")[2] for file in set(map(attrgetter("file"), self.eligible.values())) if file}

    @cached_property
    def twins(self) -> dict[str | None, list[Entry]]:
        """Group the entries that say the same as some other, by what they say."""
        counts = Counter(map(attrgetter("says"), self.eligible.values()))
        groups: dict[str | None, list[Entry]] = {}
        for entry in self.eligible.values() if len(counts) < len(self.eligible) else ():
            if counts[entry.says] > 1:
                groups.setdefault(entry.says, []).append(entry)
        return groups

    def prior(self, entry: Entry) -> int:
        """Say how likely it is to bind a task, from its wording and its place under its heading."""
        return entry.generality + for_place_in_section(self._places.get(entry.id, 0))

    def beside(self, memory_id: str) -> list[str]:
        """Return the statements under its heading, itself included. A very long list is no section, and is left out."""
        section = self._sections.get(self.eligible[memory_id].section, [])
        return section if 0 < len(section) <= _LONGEST_SECTION else [memory_id]

    @cached_property
    def _sections(self) -> dict[str | None, list[str]]:
        sections: dict[str | None, list[str]] = {}
        for entry in sorted(filter(attrgetter("section"), self.eligible.values()), key=attrgetter("line", "id")):
            sections.setdefault(entry.section, []).append(entry.id)
        return sections

    @cached_property
    def _places(self) -> dict[str, int]:
        return {each: min(at, _LAST_PLACE) for ids in self._sections.values() for at, each in enumerate(ids)}

    def begun_after(self, instant: Instant) -> list[str]:
        if self._from <= instant:
            return []
        return [entry.id for entry in self.eligible.values() if entry.since > instant]

    @cached_property
    def contested(self) -> list[str]:
        return [entry.id for entry in filter(attrgetter("contested"), self.eligible.values())]

    @cached_property
    def decided(self) -> list[str]:
        """A person decided these one by one. What governs comes before background, and the newest first."""
        entries = self._unconditional(filter(attrgetter("decided"), self.eligible.values()))
        entries.sort(key=lambda each: (each.weight >= Weight.GOVERNING, each.decided), reverse=True)
        return [each.id for each in entries]

    @cached_property
    def general(self) -> list[str]:
        """An import or a rule brought these. Those most likely to bind any task come first."""
        entries = self._unconditional(filterfalse(attrgetter("decided"), self.eligible.values()))
        entries.sort(key=self.prior, reverse=True)
        return [each.id for each in entries]

    @cached_property
    def by_priority(self) -> list[str]:
        """This is all that has no condition, in the order that it takes where no purpose ranks it."""
        cooled = (each for each in self.weighing(Weight.COOLED) if each not in self.conditional)
        return [*self.decided, *self.general, *cooled]

    @staticmethod
    def _unconditional(entries: Iterable[Entry]) -> list[Entry]:
        warm = [each for each in entries if each.condition is None and each.weight != Weight.COOLED]
        return sorted(warm, key=attrgetter("id"))

    @cached_property
    def index(self) -> TermIndex:
        """Its places are those of `in_order`."""
        return TermIndex([entry.terms or "" for entry in self.in_order])

    @cached_property
    def in_order(self) -> list[Entry]:
        return list(self.eligible.values())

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
