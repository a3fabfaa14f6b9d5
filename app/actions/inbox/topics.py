"""These actions gather what belongs with a proposal: the rest of its topic, its nearest memory, and its twins."""

from collections.abc import Sequence

from muniment.app.actions.inbox.queues import inbox_items
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.topics import plan
from muniment.models.record import Record
from muniment.models.review.inbox import InboxItem, Likeness, Neighbour
from muniment.models.review.topics import Topic
from muniment.models.scopes import is_personal, overlaps
from muniment.models.vocabulary import Standing

_TAKING_PART = (Standing.CONFIRMED, Standing.PENDING)
"""A person has put the others aside, or passed them on, so each of those waits for a decision of its own."""


def topic_of(workspace: Workspace, ids: Sequence[str]) -> Topic:
    """Gather these proposals with all that they may replace, contradict or repeat."""
    items = inbox_items(workspace, ids)
    waiting = {each.id for item in items for each in _close(item) if each.waiting}
    items += inbox_items(workspace, sorted(waiting.difference(ids)))
    relations = {frozenset((item.id, each.id)): each.relation for item in items for each in _close(item)}
    in_force = {each.id for item in items for each in _close(item) if not each.waiting}
    with workspace.reading() as view:
        found = view.memories(sorted({*in_force, *(item.id for item in items)}))
        members = [each for each in found if each.standing in _TAKING_PART and not each.wording.retires]
        members.sort(key=lambda each: (each.standing is not Standing.CONFIRMED, each.recorded_at, each.tick))
        return Topic(
            members=tuple(map(view.record, members)),
            plans={each.id: plan(each, members, relations) for each in members},
        )


def nearest_held(workspace: Workspace, ids: Sequence[str]) -> dict[str, Record]:
    """Map each proposal to its first neighbour in force. A conflict that was not noticed is often with that one."""
    nearest = {
        item.id: each.id
        for item in inbox_items(workspace, ids, as_listed=True)
        for each in reversed(item.neighbours)
        if not (each.waiting or each.turned_down)
    }
    with workspace.reading() as view:
        held = {each.id: view.record(each) for each in view.memories(sorted(set(nearest.values())))}
    return {proposal: held[other] for proposal, other in nearest.items() if other in held and held[other].in_force}


def twins_elsewhere(workspace: Workspace, item: Record) -> list[Record]:
    """Find the memories of other projects that say the same. Nothing personal is offered to every project."""
    if not item.scope or is_personal(item.scope):
        return []
    from muniment.app.actions.analysis.comparing import repeats_of

    with workspace.reading() as view:
        found = repeats_of(view, item.id, lambda scope: not (overlaps(scope, item.scope) or is_personal(scope)))
        return [view.record(each) for each in view.memories(found) if each.standing in _TAKING_PART]


def _close(item: InboxItem) -> list[Neighbour]:
    return [each for each in item.neighbours if each.relation is not Likeness.RELATED and not each.turned_down]
