"""This action settles a dispute by saying which of its versions stand."""

from collections.abc import Sequence

from muniment.app.actions.review.promotion import put_in_force, replace
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.models.errors import Refused
from muniment.models.vocabulary import Relation, Standing


def settle(reviewer: Reviewer, keep: Sequence[str], *, reason: str = "") -> Outcome:
    """Put these in force. The first of them supersedes each rival that is not named."""
    with review_transaction(reviewer, reason) as review:
        change = review.change
        kept = list(dict.fromkeys(change.get(each).id for each in keep))
        first = change.get(kept[0])
        if first.standing is not Standing.DISPUTED:
            raise Refused(f"{first.id} is not in dispute: it is {first.standing.label}.", "See `muniment disputes`.")
        if strangers := [each for each in kept[1:] if each not in first.rivals]:
            raise Refused(f"{strangers[0]} is no rival of {first.id}.", "Settle one dispute at a time.")
        losers = [each for each in first.rivals if each not in kept]
        if not first.rivals:
            put_in_force(review, first, None)
        for rival in losers:
            replace(review, change.get(rival), change.get(first.id), first.must_keep)
        if len(kept) > 1:
            _stand_side_by_side(review, kept)
        return review.outcome([*kept, *losers])


def _stand_side_by_side(review: ReviewTransaction, kept: Sequence[str]) -> None:
    """Break any cycle through them, then confirm each fork above them as one that was meant."""
    change = review.change
    for each in kept:
        for target in change.get(each).predecessors:
            if target in kept or each in review.ancestors([target]):
                review.link(change.get(each), Relation.SUPERSEDES, target, confirmed=False)
    for fork in change.memories(sorted(review.ancestors(kept))):
        for successor in change.memories(fork.successors[1:]):
            review.link(successor, Relation.SUPERSEDES, fork.id, confirmed=True, alongside=fork.successors)
