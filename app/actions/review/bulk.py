"""These actions decide on many proposals at once. Whatever deserves a look of its own is left, and named."""

from collections.abc import Callable, Sequence

from muniment.app.actions.inbox.queues import inbox_items_in
from muniment.app.actions.review.promotion import put_in_force
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.governance.bulk import against_promoting, against_rejecting
from muniment.models.memories.memory import Memory
from muniment.models.omissions import Skipped
from muniment.models.progress import Progress, silent
from muniment.models.review.inbox import InboxItem, Objection
from muniment.models.vocabulary import Disposition


def promote_routine(
    reviewer: Reviewer, ids: Sequence[str], *, reason: str = "", progress: Progress = silent
) -> Outcome:
    with review_transaction(reviewer, reason, progress) as review:
        return _decide_unless(review, ids, against_promoting, lambda memory: put_in_force(review, memory, None))


def reject_routine(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "", progress: Progress = silent) -> Outcome:
    with review_transaction(reviewer, reason, progress) as review:
        return _decide_unless(review, ids, against_rejecting, lambda memory: review.rule(memory, Disposition.REJECT))


def _decide_unless(
    review: ReviewTransaction,
    ids: Sequence[str],
    against: Callable[[InboxItem], Objection | None],
    decide: Callable[[Memory], None],
) -> Outcome:
    """The check and the decision share one transaction, so nothing can arrive between them."""
    items = {item.id: item for item in inbox_items_in(review.reviewer.workspace, review.change, ids)}
    left = {}
    for each in ids:
        if each not in items:
            left[each] = f"{each} no longer awaits review."
        elif objection := against(items[each]):
            left[each] = objection.sentence(each)
    outcome = review.each([each for each in items if each not in left], decide)
    return outcome.but(skipped=(*(Skipped(where=each, why=why) for each, why in left.items()), *outcome.skipped))
