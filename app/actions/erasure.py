"""Removing the text of erased memories from everything that this device manages."""

from collections.abc import Iterable

from muniment.app.actions.workspace import Workspace
from muniment.models.events import EventType


def scrub(workspace: Workspace, memory_ids: Iterable[str] = ()) -> None:
    """Only a memory with a tombstone is touched. It is safe to repeat."""
    with workspace.writing() as change:
        for memory in change.memories(memory_ids):
            if memory.erased:
                about = change.ledger.about(memory.id)
                change.ledger.erase_bodies(event.id for event in about if event.type != EventType.MEMORY_ERASED)
                change.touch([memory.id])
    workspace.database.empty_log()
