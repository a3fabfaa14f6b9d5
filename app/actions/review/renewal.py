"""This action records that a memory is still true."""

from collections.abc import Sequence

from muniment.app.actions.inbox.checks import causes_of
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.actions.review.writing import revise
from muniment.models.errors import BadInput, Refused
from muniment.models.instants import Instant
from muniment.models.ledger.facts import Decided
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Disposition, Standing


def renew(reviewer: Reviewer, ids: Sequence[str], *, until: Instant | None = None, reason: str = "") -> Outcome:
    """Answer every cause that brought these back, and start their review dates afresh.

    An end date is part of a version, so one that has expired, or is given `until`, gets a new version: `changed`
    holds that id.
    """
    with review_transaction(reviewer, reason) as review:
        if until is not None and until < review.change.now:
            raise BadInput("That end date has already passed.", "Give a later one, or retire the memory.")
        return review.each_anew(ids, lambda memory: _renew(review, memory, until))


def _renew(review: ReviewTransaction, memory: Memory, until: Instant | None) -> str:
    change = review.change
    if memory.standing is not Standing.CONFIRMED or memory.erased:
        state = Standing.ERASED if memory.erased else memory.standing
        raise Refused(f"{memory.id} is {state.label}, so it cannot be renewed.", "Renew the version in force.")
    if change.now >= memory.until or until not in (None, memory.facts.valid_to):
        return revise(review, memory, {"valid_to": until}, None)
    causes = causes_of(change, memory)
    if causes or memory.cooled_at or memory.rule or any(ruling.at < change.now for ruling in memory.rulings):
        still_true = Decided(
            disposition=Disposition.PROMOTE,
            version=memory.event,
            must_keep=memory.must_keep,
            guard=memory.guard,
            checked=tuple(cause.mark for cause in causes if cause.mark),
        )
        review.record(memory, still_true)
    return memory.id
