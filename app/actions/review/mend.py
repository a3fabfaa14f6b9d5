"""This action mends what the audit found and a decision can put right: a wrong clock, and past faults."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.actions.review.writing import copy_of, restate, revise
from muniment.app.actions.safety.clock import clock_problem
from muniment.app.actions.safety.past_faults import DEALT_WITH, Mend, PastFault, past_faults
from muniment.app.governance.lineage import highest
from muniment.app.governance.state import memories_named
from muniment.app.store.safety import misdated
from muniment.models.ledger.events import EventType, Lane
from muniment.models.ledger.facts import Decided, Withdrawn
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Standing

_CLOCK = "clock"


def mend(reviewer: Reviewer) -> Outcome:
    """Correct the clock, and then mend the past faults in one decision, which can be undone."""
    redated = _correct_clock(reviewer)
    with review_transaction(reviewer, "This mends what the audit found.") as review:
        faults: dict[str, list[PastFault]] = defaultdict(list)
        for fault in past_faults(review.change):
            faults[fault.memory.id].append(fault)
        outcome = review.each(faults, lambda memory: _mend(review, memory, faults[memory.id]))
        mended = (*outcome.changed, *outcome.unchanged)
        _note(review, [fault for each in mended for fault in faults[each] if fault.mend is not Mend.BY_HAND])
    return outcome.but(
        changed=(*redated.changed, *outcome.changed), unchanged=(), effects=(*redated.effects, *outcome.effects)
    )


def accept_past_faults(reviewer: Reviewer) -> None:
    """Leave everything as it is, and stop the audit from reporting these faults on this device."""
    with review_transaction(reviewer) as review:
        _note(review, past_faults(review.change))


def _correct_clock(reviewer: Reviewer) -> Outcome:
    """Signed dates cannot change. New events at the wall clock's time bring the ledger's time back to it."""
    with review_transaction(reviewer, "The clock had run ahead.") as review:
        change = review.change
        if clock_problem(change) is None:
            return Outcome()
        waiting = misdated.decided_ahead(change)
        change.follow_wall_clock()
        change.append(EventType.CLOCK_CORRECTED, [_CLOCK], lane=Lane.INTAKE)
        review.sign(EventType.CLOCK_CORRECTED, [_CLOCK])
        return review.each([each.id for each in waiting], lambda memory: _decide_again(review, memory))


def _decide_again(review: ReviewTransaction, memory: Memory) -> None:
    now, had = review.change.now, memory.rulings[-1].facts
    if (
        memory.standing is Standing.CONFIRMED
        and memory.predecessors
        and now < (memory.facts.valid_from or 0) <= memory.recorded_at
    ):
        revise(review, memory, {"valid_from": None}, None)  # An edit had copied the wrong date into this version.
        return
    again = Decided(disposition=had.disposition, version=had.version, must_keep=had.must_keep, guard=had.guard)
    review.record(memory.but(promoted_at=min(memory.promoted_at or now, now)), again)


def _mend(review: ReviewTransaction, memory: Memory, faults: Sequence[PastFault]) -> None:
    mends = {fault.mend for fault in faults}
    changes: dict[str, Any] = {name: value for fault in faults for name, value in fault.changes.items()}
    if "boundary" in changes:
        changes["boundary"] = highest(fault.changes["boundary"] for fault in faults if "boundary" in fault.changes)
    if Mend.RECALL in mends:
        review.recall([memory])
    if Mend.UNDO_MERGE in mends:
        merge = review.change.ledger.event(memory.rulings[-1].event)
        review.sign(EventType.EVENT_WITHDRAWN, memories_named(merge), Withdrawn(event=merge.id))
    elif Mend.PROPOSE_AGAIN in mends:
        copy_of(review, memory, {})
    elif changes and memory.standing is Standing.CONFIRMED:
        revise(review, memory, changes, None)
    elif changes:
        restate(review, memory, changes)


def _note(review: ReviewTransaction, faults: Sequence[PastFault]) -> None:
    settings = review.change.settings
    if faults:
        settings.put(DEALT_WITH, sorted({*settings.get(DEALT_WITH, list[str]()), *(fault.key for fault in faults)}))
