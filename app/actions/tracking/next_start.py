"""What a client's next session in a repository would start with, and where the project's other memories are."""

import os
from pathlib import Path
from typing import NamedTuple

from muniment.app.actions.serving.session_moments import foresee_start
from muniment.app.actions.workspace import Workspace
from muniment.app.store.memories.finding import find_ids
from muniment.models.memories.filter import MemoryFilter
from muniment.models.packets.sessions import Session
from muniment.models.vocabulary import PromotionState


class NextStart(NamedTuple):
    text: str
    served: int
    loaded: int
    """The client loads so many from its own instruction files."""
    later: int
    waiting: int


def next_start(workspace: Workspace, client: str, folder: Path) -> NextStart:
    packet, loaded = foresee_start(workspace, Session(client, client, folder, environment=os.environ))
    request, served = packet.manifest.request, {each.id for each in packet.manifest.items}
    with workspace.reading() as view:
        in_force = set(find_ids(view, MemoryFilter(seen_from=request.scope, in_force_at=view.now)))
        waiting = find_ids(view, MemoryFilter(seen_from=request.scope, state=PromotionState.PROPOSED))
    return NextStart(packet.text, len(served), len(in_force & loaded), len(in_force - loaded - served), len(waiting))
