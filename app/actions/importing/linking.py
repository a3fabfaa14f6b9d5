"""This module finds the links that an import's records state or imply, and those that were waiting for them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias

from muniment.app.actions.importing.matching import version_number
from muniment.app.actions.importing.reading import Entry, Reading
from muniment.app.governance.records import version
from muniment.app.governance.screening import fingerprint
from muniment.app.store.memories import batches
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput
from muniment.models.memories.claim import Claim, Reference
from muniment.models.memories.memory import LIVE, Memory
from muniment.models.omissions import Skipped
from muniment.models.vocabulary import PromotionState, Relation, Standing

End: TypeAlias = int | str
"""An end is an entry's number, or the id of a memory in the store."""

_SHORTEST_PREFIX = 6
"""A file's own short name, such as "abc", must not pass for the prefix of an id."""


class Edge(NamedTuple):
    source: End
    relation: Relation
    target: End
    state: PromotionState | None = None
    """The file says this of the link itself."""


class _Version(NamedTuple):
    """This holds the little that linking needs of an entry. Versions sort oldest first."""

    label: list[int]
    number: int
    where: str
    name: str
    state: PromotionState
    line: tuple[str, str] | None
    """This is its scope and branch. It is None if its links are all written out, as an export's are."""


class Linker:
    """It is told of each entry, and keeps only those that take part in a link."""

    def __init__(self, view: ReadTransaction, reading: Reading) -> None:
        self.unresolved: dict[int, list[Reference]] = defaultdict(list)
        self._view = view
        self._reading = reading
        self._awaiting = view.memories(batches.with_unresolved(view))
        self._wanted = reading.named | {each.to for memory in self._awaiting for each in memory.wording.unresolved}
        self._named: dict[str, list[_Version]] = defaultdict(list)
        self._written: dict[int, tuple[tuple[Reference, ...], tuple[str, ...]]] = {}
        self._versions: dict[int, _Version] = {}

    def note(self, number: int, entry: Entry) -> None:
        claim = entry.claim
        names = self._wanted.intersection(
            (claim.claimed.id, claim.object_id, f"{claim.object_id}@{claim.version or 'v1'}")
        )
        if entry.references or entry.successors:
            self._written[number] = entry.references, entry.successors
        if names or number in self._written:
            self._versions[number] = _Version(
                version_number(claim.version),
                number,
                entry.where,
                claim.object_id or claim.claimed.id,
                claim.claimed.promotion_state or PromotionState.CONFIRMED,
                (claim.scope, claim.branch) if implies_links(claim, self._reading) else None,
            )
        for name in names:
            self._named[name].append(self._versions[number])

    def replaced_in_store(self, entry: Entry) -> list[Memory]:
        """Return the stored memories that an entry supersedes. An export states all its reach, so it gets none."""
        if entry.claim.claimed.standing:
            return []
        names = (each.to for each in entry.references if each.type is Relation.SUPERSEDES)
        own = fingerprint(entry.claim.content) if entry.references else ""
        found = (self._stored(name, None) for name in names)
        return [each for each in found if each and each.claim and fingerprint(each.claim.content) != own]

    def edges(self, known: dict[int, str]) -> list[Edge]:
        edges = [edge for number in self._written for edge in self._written_by(number, known.get(number))]
        joined = {frozenset((edge.source, edge.target)) for edge in edges if edge.relation is Relation.SUPERSEDES}
        edges += [edge for edge in self._implied() if frozenset((edge.source, edge.target)) not in joined]
        return edges + list(self._awaited(known))

    def cycles(self, edges: Iterable[Edge]) -> dict[int, Skipped]:
        """Return the entries that supersede one another in a cycle."""
        ancestors: dict[int, set[int]] = defaultdict(set)
        for source, relation, target, state in edges:
            among_entries = isinstance(source, int) and isinstance(target, int) and relation is Relation.SUPERSEDES
            if among_entries and PromotionState.REJECTED not in (state, self._versions[int(source)].state):
                ancestors[int(source)].add(int(target))
        refused: dict[int, Skipped] = {}
        while True:
            try:
                TopologicalSorter(ancestors).prepare()
            except CycleError as error:
                cycle = [self._versions[number] for number in error.args[1][1:]]
                names = " and ".join(each.name for each in cycle[:5])
                why = f"{names} supersede one another in a cycle. Remove one of the links."
                for each in cycle:
                    refused[each.number] = Skipped(where=each.where, why=why)
                    del ancestors[each.number]
            else:
                return dict(sorted(refused.items()))

    def where(self, number: int) -> str:
        return self._versions[number].where

    def _written_by(self, number: int, itself: str | None) -> Iterator[Edge]:
        references, successors = self._written[number]
        for reference in references:
            if (target := self._resolve(reference.to, number, itself)) is None:
                self.unresolved[number].append(reference)
            else:
                yield Edge(number, reference.type, target, reference.promotion_state)
        for name in successors:
            if (successor := self._resolve(name, number, itself, later=True)) is not None:
                yield Edge(successor, Relation.SUPERSEDES, number)

    def _resolve(self, name: str, number: int, itself: str | None, *, later: bool = False) -> End | None:
        """An object id names the version in force, else the newest; one's own names an earlier version."""
        own = self._versions[number]
        others = [each for each in self._named.get(name, ()) if each.number != number]
        if name == own.name:
            others = [each for each in others if (each > own) == later]
        if others:
            return max(others, key=lambda each: (each.state is PromotionState.CONFIRMED, each[:2])).number
        found = self._stored(name, itself)
        return found.id if found else self._claimed.get(name)

    def _stored(self, name: str, itself: str | None) -> Memory | None:
        def may_be(memory: Memory) -> bool:
            by_chance = len(name) < _SHORTEST_PREFIX and memory.id.startswith(f"m-{name.lower()}")
            return memory.standing is not Standing.WITHDRAWN and memory.id != itself and not by_chance

        try:
            return self._view.find(name, may_be)
        except BadInput:
            return None

    @cached_property
    def _claimed(self) -> dict[str, str]:
        return batches.claiming_ids(self._view, self._reading.named)

    def _implied(self) -> Iterator[Edge]:
        """Two versions of one object are never in force together, so each supersedes the one before it."""
        for name, versions in self._named.items():
            standing: dict[tuple[str, str], int] = {}
            for each in sorted(versions):
                if each.name == name and each.line and each.state is not PromotionState.REJECTED:
                    if each.line in standing:
                        yield Edge(each.number, Relation.SUPERSEDES, standing[each.line])
                    if each.state in (PromotionState.CONFIRMED, PromotionState.SUPERSEDED):
                        standing[each.line] = each.number

    def _awaited(self, known: Container[int]) -> Iterator[Edge]:
        for memory in self._awaiting:
            for reference in memory.wording.unresolved:
                if arrived := [each for each in self._named.get(reference.to, ()) if each.number not in known]:
                    yield Edge(memory.id, reference.type, max(arrived).number)


def implies_links(claim: Claim, reading: Reading) -> bool:
    """A document implies none: its object id is only its file's name, which two projects often share."""
    return bool(claim.object_id) and not (claim.claimed.standing or reading.documents)


def stored_version(view: ReadTransaction, claim: Claim) -> tuple[Memory, bool] | None:
    """Return the live version of the record's object, and whether the record comes after it."""
    for head in reversed(view.versions(claim.object_id)):
        if (
            head.standing in LIVE
            and head.claim
            and (head.claim.scope, head.claim.branch) == (claim.scope, claim.branch)
        ):
            return head, not claim.version or version_number(claim.version) >= version_number(version(head))
    return None
