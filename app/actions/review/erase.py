"""Erasure: the text goes, and a signed tombstone stays. It has no undo."""

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.sitting import Outcome, sitting
from muniment.models.events import EventType
from muniment.models.memory import Memory


def erase(reviewer: Reviewer, memory_id: str, *, reason: str = "") -> Outcome:
    with sitting(reviewer, reason) as now:

        def decide(memory: Memory) -> None:
            if not memory.erased:
                now.change.ledger.erase_bodies(now.change.ledger.ids_about(memory.id))
                now.sign(EventType.MEMORY_ERASED, [memory.id])

        outcome = now.each([memory_id], decide)
    reviewer.workspace.database.empty_log()
    return outcome
