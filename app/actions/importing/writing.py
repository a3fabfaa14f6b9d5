"""This module carries out an import's plan. Every event names one batch, so that one undo withdraws it all."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from muniment.app.actions.importing import revisions
from muniment.app.actions.importing.linking import End
from muniment.app.actions.importing.plan import Plan
from muniment.app.actions.importing.reading import Entry, Reading
from muniment.app.actions.intake import propose
from muniment.app.governance import gate
from muniment.app.governance.records import object_id
from muniment.app.governance.screening import screen
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.files.imports import IMPORTER, ImportReport, Tie
from muniment.models.ledger.events import EventType
from muniment.models.memories.claim import Claim
from muniment.models.memories.memory import UNDECIDED, Memory
from muniment.models.progress import Progress
from muniment.models.vocabulary import BranchStatus, Kind, Level, PromotionState, Relation, Standing


@dataclass
class Writing:
    """Reading a memory refolds all that is stale, so each chunk looks up first and appends afterwards."""

    change: WriteTransaction
    plan: Plan
    batch: str
    progress: Progress
    adopting: bool = False
    put_forward: bool = False
    """Candidates from conversations go to the inbox at once, apart from those on an abandoned branch."""
    ids: list[str] = field(default_factory=list)
    """This holds each entry's memory id. It is empty for one that was refused."""

    def records(self) -> Iterator[list[tuple[Memory, Entry, list[Memory]]]]:
        """Write what is new. Yield each entry with its memory and what it replaces, a chunk at a time."""
        plan, total = self.plan, len(self.plan.reading.entries)
        for chunk in plan.reading.entries.chunks():
            self.progress("Importing", len(self.ids), total)
            copies = self.change.memories(plan.known[number] for number, _ in chunk if number in plan.known)
            known = {each.id: each for each in copies}
            claims = {number: self._claim(number, entry) for number, entry in chunk if plan.is_new(number)}
            replaced = {number: self._replaced(number, known) for number, _ in chunk}
            pairs = []
            for number, entry in chunk:
                if number in plan.refused or number in plan.twins:
                    self.ids.append("" if number in plan.refused else self.ids[plan.twins[number]])
                    continue
                if number in claims:
                    entry = entry._replace(claim=claims[number])
                    memory = self._record(entry.claim, derived=self._is_derived(entry))
                else:
                    memory = known[plan.known[number]]
                    if memory.standing is Standing.DERIVED and not (
                        self._is_held_back(entry) or _claims_derived(entry)
                    ):
                        self.change.append(EventType.MEMORY_PUT_FORWARD, [memory.id, self.batch])
                self.ids.append(memory.id)
                pairs.append((memory, entry, replaced[number]))
            yield pairs

    def links(self) -> list[Tie]:
        """Propose the links that are new, and return all that the files assert."""
        ties: dict[tuple[str, Relation, str], PromotionState | None] = {}
        for number, old in self.plan.revision.replaces.items():
            ties |= {(self.ids[number], Relation.SUPERSEDES, each): None for each in self._with_its_targets(old)}
        for edge in self.plan.edges:
            key = self._id(edge.source), edge.relation, self._id(edge.target)
            ties[key] = ties.get(key) or edge.state
        sources = self.change.memories({source for source, _, _ in ties})
        had = {(each.id, link.relation, link.target) for each in sources for link in each.outgoing()}
        for (source, relation, target), state in ties.items():
            if source != target and (source, relation, target) not in had and state is not PromotionState.REJECTED:
                propose.propose_links(self.change, source, [(relation, target)], [self.batch])
        return [Tie(*key, state) for key, state in ties.items() if key[0] != key[2]]

    def retirements(self) -> list[str]:
        """Nothing is retired without a person, so a removed line becomes a proposal that it be."""
        targets = [self._with_its_targets(old) for _, old in self.plan.revision.removed]
        notices = [self._record(_notice(label, old, self.plan.reading)).id for label, old in self.plan.revision.removed]
        for notice, its in zip(notices, targets, strict=True):
            propose.propose_links(self.change, notice, [(Relation.SUPERSEDES, each) for each in its], [self.batch])
        return list(dict.fromkeys(notices + self.plan.revision.notices))

    def finish(self) -> ImportReport:
        batch = self.batch if self.change.ledger.subjects_starting_with(self.batch, 1) else None
        for document in self.plan.reading.documents:
            firsts = (self.plan.twins.get(number, number) for number in document.numbers)
            ids = {self.ids[number]: self.plan.is_new(number) for number in firsts if self.ids[number]}
            revisions.note_reading(self.change, document, self.plan.reading.scope, batch, ids)
        return self.plan.report().but(batch=batch)

    def _claim(self, number: int, entry: Entry) -> Claim:
        unresolved = {(each.type, screen(each.to)[0]) for each in self.plan.unresolved.get(number, ())}
        claim = self.plan.claim_of(number, entry)
        if claim.unresolved:
            claim = claim.but(unresolved=tuple(each for each in claim.unresolved if (each.type, each.to) in unresolved))
        named = self.plan.replaced.get(number, [])
        old = self.plan.revision.replaces.get(number) or (named[0] if len(named) == 1 else None)
        if old and not claim.version and claim.object_id in ("", object_id(old)):
            claim = propose.next_version(self.change, claim, old)
        return claim

    def _replaced(self, number: int, known: Mapping[str, Memory]) -> list[Memory]:
        """Return the stored memories that an entry takes the place of, itself or through a change that still waits."""
        old = self.plan.revision.replaces.get(number) or known.get(self.plan.known.get(number, ""))
        if old is None:
            return self.plan.replaced.get(number, [])
        further = self._with_its_targets(old)[1:]
        return [*([old] if self.plan.is_new(number) else []), *(self.change.memories(further) if further else [])]

    def _is_derived(self, entry: Entry) -> bool:
        return self._is_held_back(entry) or (self.adopting and _claims_derived(entry))

    def _is_held_back(self, entry: Entry) -> bool:
        return entry.derived and not (self.put_forward and entry.claim.branch_status is BranchStatus.CANONICAL)

    def _record(self, claim: Claim, *, derived: bool = False) -> Memory:
        """Record the claim, and return the memory as folding its one event would leave it."""
        event = propose.record(self.change, claim, [self.batch], derived=derived)
        return Memory(
            id=event.subject,
            event=event.id,
            recorded_at=event.at,
            facts=gate.header_facts(self.change.writer.workspace, claim, derived=derived),
            claim=claim,
            standing=Standing.DERIVED if derived else Standing.PENDING,
        )

    def _with_its_targets(self, old: Memory) -> list[str]:
        """To replace a change that nobody has reviewed is also to replace what that change was to replace."""
        waiting = old.outgoing(Relation.SUPERSEDES) if old.standing in UNDECIDED else ()
        targets = [link.target for link in waiting if link.state is PromotionState.PROPOSED]
        return [old.id, *(each for each in targets if each not in self._still_said)]

    @cached_property
    def _still_said(self) -> set[str]:
        return set(self.plan.known.values())

    def _id(self, end: End) -> str:
        return self.ids[end] if isinstance(end, int) else end


def _claims_derived(entry: Entry) -> bool:
    return entry.claim.claimed.promotion_state is PromotionState.DERIVED


def _notice(label: str, old: Memory, reading: Reading) -> Claim:
    """It quotes nothing of the old text, which must stay erasable in one place."""
    return Claim(
        content=f"Retire {old.id}: {screen(label)[0]} no longer says it.",
        kind=Kind.EVENT,
        stakes=Level.LOW,
        scope=old.wording.scope,
        boundary=old.wording.boundary,
        source=old.wording.source,
        author=IMPORTER,
        evidence=reading.removal_evidence(label) if reading.removal_evidence else "",
        run=reading.name,
        retires=True,
    )
