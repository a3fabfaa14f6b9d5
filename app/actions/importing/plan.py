"""What an import would change. Planning only reads, so a dry run and the real one cannot disagree."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias

from muniment.app.actions.importing import matching, revisions
from muniment.app.actions.importing.reading import Entry, Reading
from muniment.app.store.batches import ties_of
from muniment.app.store.view import View
from muniment.models.claim import Claim, Reference
from muniment.models.errors import BadInput
from muniment.models.imports import IMPORTER, ImportReport, Skipped
from muniment.models.memory import UNDECIDED
from muniment.models.progress import Progress
from muniment.models.vocabulary import PromotionState, Relation, Standing

End: TypeAlias = int | str
"""An entry's number, or the id of a memory in the store."""


class Edge(NamedTuple):
    source: End
    relation: Relation
    target: End
    state: PromotionState | None = None
    """What the file says of the link itself."""


@dataclass
class Plan:
    """By entry number. An entry that is in none of `known`, `twins` and `refused` is new."""

    reading: Reading
    known: dict[int, str] = field(default_factory=dict)
    twins: dict[int, int] = field(default_factory=dict)
    """Repeats of an earlier entry."""
    refused: dict[int, Skipped] = field(default_factory=dict)
    absorbs: dict[int, str] = field(default_factory=dict)
    """New entries whose adoption makes a duplicate of someone else's pending copy."""
    revision: revisions.Revision = field(default_factory=lambda: revisions.Revision({}, [], []))
    edges: list[Edge] = field(default_factory=list)
    unresolved: dict[int, list[Reference]] = field(default_factory=dict)
    derived: int = 0

    def is_new(self, number: int) -> bool:
        return not (number in self.known or number in self.twins or number in self.refused)

    def report(self) -> ImportReport:
        repeats = len((self.known.keys() | self.twins.keys()) - self.refused.keys())
        return ImportReport(
            added=len(self.reading.entries) - repeats - len(self.refused),
            already_known=repeats,
            skipped=(*self.reading.skipped, *self.refused.values()),
            notes=tuple(self.reading.notes),
            superseding=len(self.revision.replaces),
            retirements=len(self.revision.removed),
            derived=self.derived,
            formats=tuple(self.reading.formats),
        )


class _Linking(NamedTuple):
    where: str
    references: tuple[Reference, ...]
    successors: tuple[str, ...]
    rejected: bool


def make_plan(view: View, reading: Reading, progress: Progress, *, adopting: bool = False) -> Plan:
    plan = Plan(reading)
    firsts: dict[bytes, int] = {}
    names: dict[str, list[tuple[object, int]]] = defaultdict(list)
    linking: dict[int, _Linking] = {}
    changes = revisions.Changes(view, reading)
    for chunk in reading.entries.chunks():
        progress("Comparing", chunk[0][0] if chunk else len(reading.entries), len(reading.entries))
        for number, entry in chunk:
            claim = entry.claim
            key = hashlib.blake2b(repr(matching.identity(claim)).encode(), digest_size=12).digest()
            if (first := firsts.setdefault(key, number)) != number:
                plan.twins[number] = first
            else:
                _match(view, plan, number, entry, changes, adopting=adopting)
            for name in reading.named.intersection(_names(claim)):
                names[name].append((_precedence(claim), first))
            if (entry.references or entry.successors) and first == number:
                rejected = claim.claimed.promotion_state is PromotionState.REJECTED
                linking[number] = _Linking(entry.where, entry.references, entry.successors, rejected)
    plan.revision = changes.settle()
    for number, links in linking.items():
        plan.edges += _edges(view, plan, number, links, names)
    _refuse_cycles(plan, linking)
    return plan


def _match(view: View, plan: Plan, number: int, entry: Entry, changes: revisions.Changes, *, adopting: bool) -> None:
    claim = entry.claim
    same_text = [each for each in view.with_text(claim.content) if not changes.outdates(number, claim, each)]
    copy = matching.copy_among(same_text, claim, view.now)
    confirming = adopting and not entry.derived and claim.claimed.promotion_state in (None, PromotionState.CONFIRMED)
    if copy and confirming and copy.standing in UNDECIDED and not matching.can_stand_for(copy, claim):
        if copy.wording.scope == claim.scope:
            plan.absorbs[number] = copy.id
        copy = None
    if copy:
        plan.known[number] = copy.id
        changes.note_known(number, entry, copy)
        if copy.links and copy.standing in UNDECIDED and copy.wording.author == IMPORTER:
            # An earlier import may have proposed it as a change, and adopting it now must complete that change.
            earlier = [tie for tie in ties_of(view, copy.batch or "", about=copy.id) if tie.source == copy.id]
            plan.edges += [Edge(number, tie.relation, tie.target) for tie in earlier]
    else:
        plan.derived += entry.derived
        changes.note_new(number, claim)


def _names(claim: Claim) -> tuple[str, ...]:
    return claim.claimed.id, claim.object_id, f"{claim.object_id}@{claim.version or 'v1'}"


def _precedence(claim: Claim) -> tuple[bool, list[int]]:
    """An object id names the version in force, else the newest."""
    in_force = claim.claimed.promotion_state in (None, PromotionState.CONFIRMED)
    return in_force, revisions.version_number(claim.version)


def _edges(
    view: View, plan: Plan, number: int, links: _Linking, names: dict[str, list[tuple[object, int]]]
) -> Iterator[Edge]:
    def resolve(name: str) -> End | None:
        if others := [each for each in names.get(name, ()) if each[1] != number]:
            return max(others)[1]
        itself = plan.known.get(number)
        try:
            found = view.find(name, lambda each: each.standing is not Standing.WITHDRAWN and each.id != itself)
        except BadInput:
            return None
        # A file's own short name, such as "abc", must not pass for the prefix of an id.
        by_chance = found and len(name) < 6 and found.id.startswith(f"m-{name.lower()}")
        return found.id if found and not by_chance else None

    for reference in links.references:
        if (target := resolve(reference.to)) is None:
            plan.unresolved.setdefault(number, []).append(reference)
        else:
            yield Edge(number, reference.type, target, reference.promotion_state)
    for name in links.successors:
        if (successor := resolve(name)) is not None:
            yield Edge(successor, Relation.SUPERSEDES, number)


def _refuse_cycles(plan: Plan, linking: dict[int, _Linking]) -> None:
    ancestors: dict[End, set[End]] = defaultdict(set)
    for source, relation, target, state in plan.edges:
        dismissed = state is PromotionState.REJECTED or (source in linking and linking[int(source)].rejected)
        if relation is Relation.SUPERSEDES and not dismissed and isinstance(source, int) and isinstance(target, int):
            ancestors[source].add(target)
    cyclic: dict[int, list[int]] = {}
    while True:
        try:
            TopologicalSorter(ancestors).prepare()
            break
        except CycleError as error:
            cycle = error.args[1][1:]
            cyclic |= dict.fromkeys(cycle, cycle)
            for each in cycle:
                del ancestors[each]
    if not cyclic:
        return
    entries = {number: entry for number, entry in enumerate(plan.reading.entries) if number in cyclic}
    for number, entry in entries.items():
        names = [entries[each].claim.object_id or entries[each].claim.claimed.id for each in cyclic[number][:5]]
        why = f"{' and '.join(names)} supersede one another in a cycle. Remove one of the links."
        plan.refused[number] = Skipped(where=entry.where, why=why)
    plan.edges = [edge for edge in plan.edges if edge.source not in cyclic and edge.target not in cyclic]
    for number in cyclic:
        plan.revision.replaces.pop(number, None)
