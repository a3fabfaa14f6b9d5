"""This step accepts a proposal that asks only for a retirement."""

from muniment.app.actions.review.transaction import ReviewTransaction
from muniment.models.ledger.facts import Decided
from muniment.models.memories.memory import LIVE, UNDECIDED, Memory
from muniment.models.vocabulary import Disposition, Relation, Standing


def accept_retirement(review: ReviewTransaction, notice: Memory) -> list[Memory]:
    """What it names is retired, or rejected if it never held. The notice itself holds at no time.

    It returns those that were retired.
    """
    if notice.standing is Standing.RETIRED:
        return []
    targets = review.change.memories(link.target for link in notice.outgoing(Relation.SUPERSEDES))
    live = [each for each in targets if each.claim and each.standing in LIVE]
    for target in live:
        review.rule(target, Disposition.REJECT if target.standing in UNDECIDED else Disposition.RETIRE)
    review.record(notice, Decided(disposition=Disposition.RETIRE, version=notice.event))
    return [each for each in live if each.standing not in UNDECIDED]
