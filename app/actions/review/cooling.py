"""These actions set when memory cools, and warm what has cooled."""

from collections.abc import Sequence

from muniment.app.actions.delegation.cooling import policies_in
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.app.governance import cooling
from muniment.models.ledger.events import EventType
from muniment.models.memories.memory import Memory
from muniment.models.review.delegation import CoolingPolicy


def set_cooling(reviewer: Reviewer, policy: CoolingPolicy, *, reason: str = "") -> None:
    """Whatever cooled under an earlier policy is warm again, until `cool` next runs."""
    with review_transaction(reviewer, reason) as review:
        current = policies_in(review.change)
        if {(each.low, each.medium) for each in current.values() or [CoolingPolicy()]} != {(policy.low, policy.medium)}:
            review.sign(EventType.POLICY_SET, [cooling.POLICY], policy.but(after=tuple(current)))


def warm(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "") -> Outcome:
    """Each gets the policy's whole period again."""
    with review_transaction(reviewer, reason) as review:

        def decide(memory: Memory) -> None:
            if memory.cooled_at is not None:
                review.sign(EventType.MEMORY_WARMED, [memory.id])

        return review.each(ids, decide)
