"""Deciding on many proposals without reading each. Whatever deserves a look of its own is left, and named."""

from collections.abc import Callable, Sequence

from muniment.app.actions.inbox.queues import inbox_items
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome
from muniment.app.governance.bulk import against_promoting, against_rejecting
from muniment.models.omissions import Skipped
from muniment.models.progress import Progress, silent
from muniment.models.review.inbox import InboxItem, Objection


def promote_routine(
    reviewer: Reviewer, ids: Sequence[str], *, reason: str = "", progress: Progress = silent
) -> Outcome:
    safe, left = _sorted_out(reviewer, ids, against_promoting)
    outcome = dispositions.promote(reviewer, safe, reason=reason, progress=progress)
    return outcome.but(skipped=(*left, *outcome.skipped))


def reject_routine(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "", progress: Progress = silent) -> Outcome:
    safe, left = _sorted_out(reviewer, ids, against_rejecting)
    outcome = dispositions.reject(reviewer, safe, reason=reason, progress=progress)
    return outcome.but(skipped=(*left, *outcome.skipped))


def _sorted_out(
    reviewer: Reviewer, ids: Sequence[str], objection: Callable[[InboxItem], Objection | None]
) -> tuple[list[str], list[Skipped]]:
    items = {item.id: item for item in inbox_items(reviewer.workspace, ids)}
    chosen, left = [], []
    for memory_id in dict.fromkeys(ids):
        if memory_id not in items:
            left.append(Skipped(where=memory_id, why=f"{memory_id} no longer awaits review."))
        elif found := objection(items[memory_id]):
            left.append(Skipped(where=memory_id, why=found.sentence(memory_id)))
        else:
            chosen.append(memory_id)
    return chosen, left
