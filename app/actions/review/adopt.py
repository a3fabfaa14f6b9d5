"""An adoption is one recorded decision that takes a file's word for where each of its records stands."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from muniment.app.actions.importing.matching import is_named_by
from muniment.app.actions.importing.plan import make_plan
from muniment.app.actions.importing.reading import Reading
from muniment.app.actions.importing.writing import Writing
from muniment.app.actions.review.retirement import accept_retirement
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import ReviewTransaction, review_transaction
from muniment.app.governance.guards import strictest_guard
from muniment.app.governance.must_keep import at_adoption
from muniment.app.governance.succession import accepted
from muniment.models.errors import Refused
from muniment.models.files.imports import ImportReport, Tie
from muniment.models.ledger.facts import Decided
from muniment.models.memories.claim import Claim
from muniment.models.memories.memory import UNDECIDED, Memory
from muniment.models.omissions import Remark
from muniment.models.progress import Progress, silent
from muniment.models.review.effects import excerpt
from muniment.models.vocabulary import Disposition, Guard, PromotionState, Relation, Standing

OPEN = UNDECIDED - {Standing.DISPUTED}
"""An adoption may decide on these. A dispute is settled on its own."""


def adopt_reading(
    reviewer: Reviewer, reading: Reading, *, reason: str = "", progress: Progress = silent
) -> ImportReport:
    """The import and its adoption are one batch, and one undo withdraws both."""
    with review_transaction(reviewer, reason) as review:
        plan = make_plan(review.change, reading, progress, adopting=True)
        writing = Writing(review.change, plan, review.batch, progress, adopting=True)
        adoption = Adoption(review)
        for chunk in writing.records():
            for memory, entry, replaced in chunk:
                if not entry.derived:
                    adoption.take(memory, entry.claim, replaced)
        adoption.conclude(writing.links(), writing.retirements())
        for number, copy in plan.absorbs.items():
            if (duplicate := review.change.get(copy)).standing in OPEN and writing.ids[number]:
                review.rule(duplicate, Disposition.MERGE, to=writing.ids[number])
        report = writing.finish()
        return report.but(decided=len(adoption.decided), notes=(*report.notes, *_remarks(adoption, reading.name)))


def _remarks(adoption: "Adoption", where: str) -> list[Remark]:
    review = adoption.review
    remarks = [Remark(where=where, why=str(effect)) for effect in review.effects()]
    if retired := adoption.retired:
        first = excerpt(retired[0].wording.content)
        why = f"Retired {len(retired):,} that the files no longer say, such as “{first}” ({retired[0].id})."
        remarks.append(Remark(where=where, why=why))
    if left_out := review.must_keep_load.left_out:
        why = (
            f"Must-keep would fill over half of a packet, so {len(left_out):,} more that look high-stakes, such as "
            f"“{excerpt(left_out[0].wording.content)}”, are served only when they are relevant."
        )
        remarks.append(Remark(where=where, why=why))
    if waiting := review.awaiting_second(adoption.decided):
        why = f"The two-person policy holds back {len(waiting):,} of these until another reviewer approves them too."
        remarks.append(Remark(where=where, why=why))
    return remarks


@dataclass
class Adoption:
    """Records are decided first, links next, and last whatever was called superseded and found no successor."""

    review: ReviewTransaction
    decided: set[str] = field(default_factory=set)
    retired: list[Memory] = field(default_factory=list)
    """These were in force, and their files no longer say them."""
    _superseded: list[str] = field(default_factory=list)

    def take(self, memory: Memory, said: Claim, replaced: Sequence[Memory]) -> None:
        """What a person has decided stands, unless the very record that they adopted now says that it has ended."""
        state = said.claimed.promotion_state or PromotionState.CONFIRMED
        if (
            memory.standing in OPEN
            and memory.id not in self.decided
            and (wanted := _decision(memory, said, state, replaced))
        ):
            if wanted.disposition is Disposition.PROMOTE and state is PromotionState.CONFIRMED:
                wanted = wanted.but(must_keep=at_adoption(memory, said, replaced, self.review.must_keep_load))
            if memory.standing is not Standing.APPROVED_ONCE or self.review.adds_approval(memory, wanted):
                self.review.record(memory, wanted)
                self.decided.add(memory.id)
        elif not (is_named_by(said, memory) and memory.wording.claimed.promotion_state is not state):
            return
        if state is PromotionState.SUPERSEDED:
            self._superseded.append(memory.id)

    def conclude(self, ties: Sequence[Tie], notices: Iterable[str]) -> None:
        change = self.review.change
        self._decide_links(ties)
        for memory in change.memories(self._superseded):
            if memory.standing in (Standing.CONFIRMED, Standing.APPROVED_ONCE):
                self.review.record(memory, Decided(disposition=Disposition.RETIRE, version=memory.event))
                self.decided.add(memory.id)
        for notice in change.memories(notices):
            self.retired += accept_retirement(self.review, notice)

    def _decide_links(self, ties: Sequence[Tie]) -> None:
        """A link counts only from a record that was accepted, and not against a person's earlier decision on it."""
        change = self.review.change
        ends = {each.id: each for each in change.memories({end for tie in ties for end in (tie.source, tie.target)})}
        settled = {
            (each.id, link.relation, link.target)
            for each in ends.values()
            for link in each.outgoing()
            if link.decisions
        }
        ties = [
            tie
            for tie in ties
            if accepted(ends[tie.source]) or ends[tie.source].standing is Standing.APPROVED_ONCE
            if tie.state is not PromotionState.PROPOSED and tie[:3] not in settled
        ]
        successors: dict[str, list[str]] = defaultdict(list)
        for tie in ties:
            if tie.relation is Relation.SUPERSEDES:
                successors[tie.target].append(tie.source)
        for source, relation, target, state in ties:
            rivals = [*ends[target].successors, *successors[target]] if relation is Relation.SUPERSEDES else []
            confirmed = state is not PromotionState.REJECTED
            self.review.link(ends[source], relation, target, confirmed=confirmed, alongside=rivals)
        for memory in change.memories({tie.source for tie in ties if tie.relation is Relation.SUPERSEDES}):
            if memory.dispute and not ends[memory.id].dispute:
                raise Refused(
                    f"{', '.join((memory.id, *memory.rivals))} would supersede one another in a cycle.",
                    "Remove that link from the file. Nothing was imported.",
                )


def _decision(memory: Memory, said: Claim, state: PromotionState, replaced: Sequence[Memory]) -> Decided | None:
    claimed, finer = said.claimed, said.claimed.standing.lower()
    if state is PromotionState.REJECTED:
        disposition = Disposition.RETRACT if finer == Standing.RETRACTED else Disposition.REJECT
        return Decided(disposition=disposition, version=memory.event, ruled_out=finer == Standing.RULED_OUT)
    if state is PromotionState.SUPERSEDED and finer == Standing.MERGED:
        return Decided(disposition=Disposition.MERGE, version=memory.event)
    if state in (PromotionState.CONFIRMED, PromotionState.SUPERSEDED):
        guard = (claimed.guard or strictest_guard(replaced)) if said.applies_when.guardable else Guard.REMIND
        return Decided(
            disposition=Disposition.PROMOTE,
            version=memory.event,
            must_keep=bool(claimed.must_keep),
            guard=guard,
            review_by=claimed.review_by,
        )
    return None
