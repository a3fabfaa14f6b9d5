"""Each decision is one transaction, whose events share a batch and are undone together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from muniment.app.actions.library.must_keep import must_keep_load
from muniment.app.actions.packets.seeds import remove_quoting
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.tracking.commits import catch_up_with_commits
from muniment.app.governance import transitions, two_person
from muniment.app.governance.effects import effects_of
from muniment.app.governance.must_keep import MustKeepLoad
from muniment.app.governance.screening import screen
from muniment.app.governance.state import fold
from muniment.app.governance.statement import statement_salt
from muniment.app.governance.succession import reachable
from muniment.app.store import mirrored
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import Refused
from muniment.models.ledger.events import Event, EventType
from muniment.models.ledger.facts import Decided, Linked, Reason
from muniment.models.memories.memory import Memory
from muniment.models.omissions import Skipped
from muniment.models.progress import Progress, reporting, silent
from muniment.models.review.effects import Effect, EffectKind
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary, Disposition, Relation


class Outcome(Value):
    decision: str | None = None
    """`undo` takes this id. It is None if nothing changed."""
    changed: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    awaiting_second: tuple[str, ...] = ()
    """These are not served until another reviewer approves them too."""
    effects: tuple[Effect, ...] = ()
    """A door must show these: a must-keep memory that left force, a boundary that moved, and the like."""


@dataclass
class ReviewTransaction:
    change: WriteTransaction
    reviewer: Reviewer
    batch: str
    reason: Reason | None
    _disturbed: set[str] = field(default_factory=set)
    """The decision may have ended these memories or moved their boundaries."""
    _told: list[Effect] = field(default_factory=list)
    _folded: dict[str, Memory] = field(default_factory=dict)
    _folded_at: int = 0

    @cached_property
    def must_keep_load(self) -> MustKeepLoad:
        return must_keep_load(self.change)

    @property
    def events(self) -> int:
        return self.change.appended

    def sign(
        self, kind: EventType, subjects: Sequence[str], facts: Value | None = None, body: Value | None = None
    ) -> Event:
        """Record one event of this decision. Without a body of its own, it carries the reason."""
        signer = self.reviewer.signer
        event = self.change.append(kind, [*subjects, self.batch], facts, body or self.reason, reviewer=signer)
        if kind in (EventType.EVENT_WITHDRAWN, EventType.MEMORY_ERASED) or event.decides_succession or event.merges:
            self._disturbed.update(subjects)
        return event

    def tell(self, kind: EffectKind, memory: Memory, *, before: str = "", after: str = "") -> None:
        """Add an effect that comparing the memories before and after the decision would not show."""
        self._told.append(Effect(kind=kind, id=memory.id, content=memory.wording.content, before=before, after=after))

    def rule(self, memory: Memory, disposition: Disposition, **details: object) -> None:
        """Decide on a version, if its standing allows that and it is not decided so already."""
        wanted = Decided(disposition=disposition, version=memory.event).but(**details)
        if not transitions.is_repeat(memory, wanted) or self.adds_approval(memory, wanted):
            transitions.require_allowed(memory, disposition)
            self.record(memory, wanted)

    def adds_approval(self, memory: Memory, wanted: Decided) -> bool:
        """Say whether this reviewer would countersign, or would complete an approval that no longer needs a second."""
        return two_person.adds_approval(memory, wanted.but(needs_second=self._needs_second(memory)), self.reviewer.name)

    def record(self, memory: Memory, wanted: Decided) -> None:
        salt = statement_salt(self.change.ledger.body(memory.event))
        facts = transitions.completed(wanted, memory, salt, self.change.now)
        if facts.statement and self._needs_second(memory):
            facts = facts.but(needs_second=True)
        if memory.promoted_at is not None or memory.predecessors:
            self._disturbed.add(memory.id)
        survivor = [facts.to] if facts.to and facts.disposition is Disposition.MERGE else []
        self.sign(EventType.MEMORY_DECIDED, [memory.id, *survivor], facts)

    def awaiting_second(self, ids: Iterable[str]) -> tuple[str, ...]:
        memories = self.change.memories(ids) if self.change.roster.policies else ()
        return tuple(each.id for each in memories if two_person.awaits_second(each))

    def _needs_second(self, memory: Memory) -> bool:
        return two_person.asks_for_second(memory, self.change.memory, self.change.roster)

    def link(
        self, source: Memory, relation: Relation, target: str, *, confirmed: bool, alongside: Iterable[str] = ()
    ) -> None:
        had = next((link for link in source.outgoing(relation) if link.target == target), None)
        rivals = tuple(sorted(set(alongside) - {source.id}))
        settled = had and had.decisions and had.state.value == ("confirmed" if confirmed else "rejected")
        if not (had and settled and set(rivals) <= set(had.alongside)):
            facts = Linked(relation=relation, confirmed=confirmed, after=had.decisions if had else (), alongside=rivals)
            self.sign(EventType.LINK_DECIDED, [source.id, target], facts)

    def ancestors(self, ids: Iterable[str]) -> set[str]:
        """Return all that these supersede, at any remove, as the decision stands so far."""
        return reachable(ids, lambda each: self.change.get(each).predecessors)

    def each(self, references: Iterable[str], decide: Callable[[Memory], object]) -> Outcome:
        """Decide on several, reporting on each. An unknown id fails the whole, as does the refusal of a lone one."""
        ids = list(dict.fromkeys(self.change.get(reference).id for reference in references))
        changed: list[str] = []
        unchanged: list[str] = []
        refusals = {}
        for memory_id in reporting(ids, "Deciding", self.change.progress):
            before = self.events
            try:
                decide(self.change.get(memory_id))
            except Refused as refusal:
                if self.events > before:
                    raise
                refusals[memory_id] = refusal
            else:
                (changed if self.events > before else unchanged).append(memory_id)
        if refusals and len(ids) == 1:
            raise refusals[ids[0]]
        return self.outcome(changed, unchanged, [Skipped(where=where, why=str(why)) for where, why in refusals.items()])

    def each_anew(self, references: Iterable[str], revise: Callable[[Memory], str]) -> Outcome:
        """Work as `each` does, where `revise` returns the id of the version that it leaves in force, for `changed`."""
        versions: dict[str, str] = {}
        outcome = self.each(references, lambda memory: versions.update({memory.id: revise(memory)}))
        changed = tuple(versions[each] for each in outcome.changed)
        return outcome.but(changed=changed, awaiting_second=self.awaiting_second(versions.values()))

    def outcome(
        self, changed: Sequence[str], unchanged: Sequence[str] = (), skipped: Sequence[Skipped] = ()
    ) -> Outcome:
        return Outcome(
            decision=self.batch if self.events else None,
            changed=tuple(changed),
            unchanged=tuple(unchanged),
            skipped=tuple(skipped),
            awaiting_second=self.awaiting_second([*changed, *unchanged]),
            effects=self.effects(),
        )

    def effects(self) -> tuple[Effect, ...]:
        return (*self._told, *effects_of(self._before(), self.change.memory, self.change.now))

    def recall(self, memories: Sequence[Memory]) -> None:
        """Remove the seed files that quote these memories, and have the next sync take private ones from the mirror."""
        remove_quoting(self.change, [each.id for each in memories])
        if mirrored.mirror_heads(self.change):
            mirrored.purge_later(self.change, [each.id for each in memories if each.facts.boundary is Boundary.PRIVATE])

    def recall_raised(self) -> None:
        before = self._before()
        now = self.change.memories(before)
        if raised := [each for each in now if not before[each.id].facts.boundary.admits(each.facts.boundary)]:
            self.recall(raised)

    def _before(self) -> dict[str, Memory]:
        """Fold the disturbed lineages as they stood without this decision."""
        if self._folded_at != self.events:
            events = self.change.ledger.lines_of(self._disturbed)
            self._folded = fold((event for event in events if event.batch != self.batch), self.change.roster)
            self._folded_at = self.events
        return self._folded


@contextmanager
def review_transaction(
    reviewer: Reviewer, reason: str = "", progress: Progress = silent
) -> Iterator[ReviewTransaction]:
    typed = Reason.parse({"reason": screen(Reason.parse({"reason": reason}).reason)[0]}) if reason.strip() else None
    catch_up_with_commits(reviewer.workspace)
    with reviewer.workspace.writing(progress) as change:
        review = ReviewTransaction(change, reviewer, change.new_id("b"), typed)
        yield review
        review.recall_raised()
