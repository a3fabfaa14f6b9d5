"""These functions find where a promotion has left an agent with two answers to one question."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from muniment.app.actions.inbox.queues import inbox_items_in
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import MunimentError

_MOST_COMPARED = 20


class Rivals(NamedTuple):
    new: str
    old: str
    old_content: str


def likely_rivals(workspace: Workspace, references: Sequence[str]) -> list[Rivals]:
    """Pair each of the first proposals with the decided memory that it most likely replaces or contradicts."""
    ids, found = [], []
    with workspace.reading() as view:
        for reference in references[:_MOST_COMPARED]:
            with suppress(MunimentError):  # The decision itself reports a reference that names no one memory.
                ids.append(view.get(reference).id)
        for item in inbox_items_in(workspace, view, ids):
            competing = (each for each in item.neighbours if each.relation.competes)
            if old := next(
                (each for each in competing if not (each.declared or each.waiting or each.turned_down)), None
            ):
                found.append(Rivals(item.id, old.id, view.record(view.get(old.id)).content))
    return found


def both_in_force(workspace: Workspace, rivals: Sequence[Rivals]) -> list[Rivals]:
    with workspace.reading() as view:
        return [pair for pair in rivals if all(view.get(each).in_force(view.now) for each in (pair.new, pair.old))]
