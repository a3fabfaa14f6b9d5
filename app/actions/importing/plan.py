"""This module works out what an import would change. It only reads, so a dry run and the real one cannot disagree."""

import hashlib
from dataclasses import dataclass, field

from muniment.app.actions.importing import matching, revisions
from muniment.app.actions.importing.linking import Edge, Linker, implies_links, stored_version
from muniment.app.actions.importing.reading import Entry, Reading
from muniment.app.governance import gate, repeats
from muniment.app.governance.screening import screen
from muniment.app.store.memories.batches import ties_of
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.imports import IMPORTER, ImportReport
from muniment.models.memories.claim import Claim, Reference
from muniment.models.memories.memory import LIVE, UNDECIDED, Memory
from muniment.models.omissions import Remark, Skipped
from muniment.models.progress import Progress
from muniment.models.vocabulary import PromotionState, Relation

_STANDS = (None, PromotionState.CONFIRMED)


@dataclass
class Plan:
    """Its mappings go by entry number. An entry that is in none of `known`, `twins` and `refused` is new."""

    reading: Reading
    known: dict[int, str] = field(default_factory=dict)
    twins: dict[int, int] = field(default_factory=dict)
    """Each of these repeats an earlier entry."""
    refused: dict[int, Skipped] = field(default_factory=dict)
    absorbs: dict[int, str] = field(default_factory=dict)
    """Adopting each of these new entries makes a duplicate of someone else's pending copy."""
    revision: revisions.Revision = field(default_factory=lambda: revisions.Revision({}, [], [], {}))
    edges: list[Edge] = field(default_factory=list)
    unresolved: dict[int, list[Reference]] = field(default_factory=dict)
    replaced: dict[int, list[Memory]] = field(default_factory=dict)
    """These are the stored memories that an entry says it replaces, and takes its unnamed reach from."""
    raised: dict[int, Memory] = field(default_factory=dict)
    """These entries repeat a stored memory under a higher boundary."""
    notes: list[Remark] = field(default_factory=list)
    derived: int = 0

    def is_new(self, number: int) -> bool:
        return not (number in self.known or number in self.twins or number in self.refused)

    def claim_of(self, number: int, entry: Entry) -> Claim:
        """Return the entry's claim, with the reach that it takes over from what it replaces."""
        known = self.raised.get(number)
        claim = repeats.with_another_boundary(known, entry.claim) if known else entry.claim
        if replaced := self.replaced.get(number):
            claim = gate.with_reach(claim, gate.Proposer(IMPORTER), replaced)
        if (old := self.revision.replaces.get(number) or next(iter(replaced or ()), None)) is None:
            return claim
        stated = claim.applies_when if "applies_when" in claim.model_fields_set else old.wording.applies_when
        if (condition := self.revision.conditions.get(number, stated)) != claim.applies_when:
            claim = claim.but(applies_when=condition)
        return claim

    def report(self) -> ImportReport:
        repeats = len((self.known.keys() | self.twins.keys()) - self.refused.keys())
        return ImportReport(
            added=len(self.reading.entries) - repeats - len(self.refused),
            already_known=repeats,
            skipped=(*self.reading.skipped, *self.refused.values()),
            notes=(*self.reading.notes, *self.notes),
            superseding=len(self.revision.replaces),
            retirements=len(self.revision.removed),
            derived=self.derived,
            formats=tuple(self.reading.formats),
        )


def make_plan(view: ReadTransaction, reading: Reading, progress: Progress, *, adopting: bool = False) -> Plan:
    planner = _Planner(view, reading, adopting=adopting)
    for chunk in reading.entries.chunks():
        progress("Comparing", chunk[0][0] if chunk else len(reading.entries), len(reading.entries))
        for number, entry in chunk:
            planner.consider(number, entry)
    return planner.conclude()


class _Planner:
    def __init__(self, view: ReadTransaction, reading: Reading, *, adopting: bool) -> None:
        self._view = view
        self._adopting = adopting
        self._plan = Plan(reading)
        self._changes = revisions.Changes(view, reading)
        self._linker = Linker(view, reading)
        self._too_wide: dict[str, None] = {}
        self._firsts: dict[bytes, int] = {}
        self._next_versions: dict[int, Memory] = {}
        self._reworded: set[str] = set()

    def consider(self, number: int, entry: Entry) -> None:
        key = hashlib.blake2b(repr(matching.identity(entry.claim)).encode(), digest_size=12).digest()
        if (first := self._firsts.setdefault(key, number)) != number:
            self._plan.twins[number] = first
            return
        if replaced := self._linker.replaced_in_store(entry):
            self._plan.replaced[number] = replaced
            entry = entry._replace(claim=self._plan.claim_of(number, entry))
        self._linker.note(number, entry)
        copy = self._copy_of(number, entry)
        if copy is None and entry.earlier_wording:
            copy = self._earlier_copy_of(entry)
        if copy and not (copy.id in self._reworded or _raises(entry.claim, copy)):
            self._take_known(number, entry, copy)
            return
        self._take_new(number, entry)
        if copy:
            self._plan.raised[number] = self._next_versions[number] = copy

    def conclude(self) -> Plan:
        plan, linker = self._plan, self._linker
        plan.revision = self._changes.settle()
        plan.revision.replaces.update(self._next_versions)
        plan.edges += linker.edges(plan.known)
        plan.refused = linker.cycles(plan.edges)
        plan.edges = [edge for edge in plan.edges if plan.refused.keys().isdisjoint((edge.source, edge.target))]
        for number in plan.refused:
            plan.revision.replaces.pop(number, None)
        plan.unresolved = dict(linker.unresolved)
        why = "It links to something unknown here, which is kept as an unresolved reference."
        plan.notes = [Remark(where=linker.where(number), why=why) for number in filter(plan.is_new, plan.unresolved)]
        why = "An earlier release imported it without the condition on which it applies. Adopt it again to add that."
        plan.notes += [Remark(where=file, why=why) for file in self._too_wide]
        return plan

    def _copy_of(self, number: int, entry: Entry) -> Memory | None:
        claim, view = entry.claim, self._view
        stored = view.with_text(claim.content)
        restated = stored if claim.use_guidance else list(map(revisions.as_read_today, stored))
        restated = [self._changes.as_in_file(number, claim, each) for each in restated]
        too_wide = (each for each in restated if self._changes.lacks_condition(number, claim, each))
        if not self._adopting and (copy := next(too_wide, None)):
            self._too_wide[entry.where.rpartition(":")[0]] = None  # One note, rather than a proposal for each line.
            return copy
        same_text = [each for each in restated if not self._changes.outdates(number, claim, each)]
        # A reviewer's later version may have the same words, but the file goes on tracing its line to its own.
        own = [each for each in same_text if self._changes.gave_last(number, each)]
        copy = matching.copy_among(own, claim, view.memory, view.now)
        copy = copy or matching.copy_among(same_text, claim, view.memory, view.now)
        confirming = self._adopting and not entry.derived and claim.claimed.promotion_state in _STANDS
        if copy and confirming and copy.standing in UNDECIDED and not repeats.can_stand_for(copy, claim):
            if copy.wording.scope == claim.scope:
                self._plan.absorbs[number] = copy.id
            return None
        return copy

    def _earlier_copy_of(self, entry: Entry) -> Memory | None:
        """Find the record as the first release worded it. It counts as known, and only an adoption rewords it."""
        view = self._view
        same_text = view.with_text(screen(entry.earlier_wording)[0])
        copy = matching.copy_among(same_text, entry.claim, view.memory, view.now)
        if copy is None or copy.id in self._reworded:
            return None
        if self._adopting and copy.standing in LIVE:
            self._reworded.add(copy.id)
        return copy

    def _take_known(self, number: int, entry: Entry, copy: Memory) -> None:
        self._plan.known[number] = copy.id
        self._changes.note_known(number, entry, copy)
        if copy.links and copy.standing in UNDECIDED and copy.wording.author == IMPORTER:
            # An earlier import may have proposed it as a change, and adopting it now must complete that change.
            earlier = [tie for tie in ties_of(self._view, copy.batch or "", about=copy.id) if tie.source == copy.id]
            self._plan.edges += [Edge(number, tie.relation, tie.target) for tie in earlier]

    def _take_new(self, number: int, entry: Entry) -> None:
        claim = entry.claim
        self._plan.derived += entry.derived
        self._changes.note_new(number, claim)
        rejected = claim.claimed.promotion_state is PromotionState.REJECTED
        if not rejected and implies_links(claim, self._plan.reading) and (stored := stored_version(self._view, claim)):
            head, comes_after = stored
            if not comes_after:
                self._plan.edges.append(Edge(head.id, Relation.SUPERSEDES, number))
            elif claim.version or claim.claimed.promotion_state is not PromotionState.SUPERSEDED:
                self._next_versions[number] = head


def _raises(claim: Claim, copy: Memory) -> bool:
    """Known words that name a higher boundary are a proposal to raise it."""
    higher = "boundary" in claim.model_fields_set and not copy.facts.boundary.admits(claim.boundary)
    return higher and copy.standing in LIVE
