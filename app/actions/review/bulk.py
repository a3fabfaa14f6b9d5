"""Deciding on many proposals without reading each. Whatever deserves a look of its own is left, and named."""

from collections.abc import Callable, Sequence

from muniment.app.actions.inbox.queues import inbox_items
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome
from muniment.models.omissions import Skipped
from muniment.models.progress import Progress, silent
from muniment.models.review.inbox import InboxItem, Likeness
from muniment.models.vocabulary import Queue


def promote_routine(
    reviewer: Reviewer, ids: Sequence[str], *, reason: str = "", progress: Progress = silent
) -> Outcome:
    safe, left = _sorted_out(reviewer, ids, _against_promoting)
    outcome = dispositions.promote(reviewer, safe, reason=reason, progress=progress)
    return outcome.but(skipped=(*left, *outcome.skipped))


def reject_routine(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "", progress: Progress = silent) -> Outcome:
    """A looping agent's repetitions go too, since the first of them stays in Needs you."""
    safe, left = _sorted_out(reviewer, ids, lambda item, chosen: None if item.follows else _needs_a_look(item))
    outcome = dispositions.reject(reviewer, safe, reason=reason, progress=progress)
    return outcome.but(skipped=(*left, *outcome.skipped))


def _sorted_out(
    reviewer: Reviewer, ids: Sequence[str], objection: Callable[[InboxItem, set[str]], str | None]
) -> tuple[list[str], list[Skipped]]:
    items = {item.id: item for item in inbox_items(reviewer.workspace, ids)}
    chosen: set[str] = set()
    left = []
    for memory_id in dict.fromkeys(ids):
        why = objection(items[memory_id], chosen) if memory_id in items else "no longer awaits review."
        if why:
            left.append(Skipped(where=memory_id, why=f"{memory_id} {why}"))
        else:
            chosen.add(memory_id)
    return [each for each in ids if each in chosen], left


def _needs_a_look(item: InboxItem) -> str | None:
    if item.why or item.queue is Queue.NEEDS_YOU:
        return f"needs a look of its own: {', '.join(item.why).rstrip('.')}."
    return None


def _against_promoting(item: InboxItem, chosen: set[str]) -> str | None:
    for each in item.neighbours:
        if each.relation is Likeness.CONFLICT:
            return _needs_a_look(item) or f"likely conflicts with {each.id}."
        if each.relation is Likeness.DUPLICATE and (each.id in chosen or not each.waiting):
            return _needs_a_look(item) or f"likely duplicates {each.id}."
    return _needs_a_look(item)
