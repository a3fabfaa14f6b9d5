"""This action says what a client's next session in a repository would start with, and where the other memories are."""

import os
from typing import NamedTuple

from muniment.app.actions.serving.outlook import Route, outlook
from muniment.app.actions.workspace import Workspace
from muniment.app.store.memories.finding import find_ids
from muniment.models.memories.filter import MemoryFilter
from muniment.models.vocabulary import PromotionState


class NextStart(NamedTuple):
    text: str
    served: int
    loaded: int
    """The client loads so many from its own instruction files."""
    later: int
    waiting: int


def next_start(workspace: Workspace, project: str, client: str, *, has_hooks: bool) -> NextStart:
    found = outlook(workspace, project, client, os.environ, has_hooks=has_hooks)
    with workspace.reading() as view:
        waiting = find_ids(view, MemoryFilter(seen_from=project, state=PromotionState.PROPOSED))
    counts = found.counts
    later = counts[Route.CONDITION] + counts[Route.RELEVANCE]
    return NextStart(found.text, counts[Route.START], counts[Route.OWN_FILES], later, len(waiting))
