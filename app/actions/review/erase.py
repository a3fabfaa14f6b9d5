"""Erasure: the text goes, and a signed tombstone stays. It has no undo."""

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.app.actions.safety.erasure import beyond_reach, drop_bodies, scrub
from muniment.app.governance.records import object_id
from muniment.models.ledger.events import EventType
from muniment.models.memories.memory import Memory
from muniment.models.safety import Remnant


class Erasure(Outcome):
    unfinished: tuple[Remnant, ...] = ()
    """What Muniment manages, and could not scrub just now."""
    beyond_reach: tuple[Remnant, ...] = ()


def erase(reviewer: Reviewer, memory_id: str, *, every_version: bool = False, reason: str = "") -> Erasure:
    with review_transaction(reviewer, reason) as review:
        named = review.change.get(memory_id)
        memories = review.change.versions(object_id(named)) if every_version else [named]

        def decide(memory: Memory) -> None:
            if not memory.erased:
                review.sign(EventType.MEMORY_ERASED, [memory.id])
                drop_bodies(review.change, [memory.id])

        outcome = review.each([memory.id for memory in memories], decide)
    return Erasure(
        **dict(outcome),
        unfinished=tuple(scrub(reviewer.workspace)),
        beyond_reach=tuple(beyond_reach(reviewer.workspace, memories)),
    )
