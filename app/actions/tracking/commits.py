"""This module notices that a tracked repository's main branch has moved. Every decision calls it, so it is cheap."""

from contextlib import suppress

from muniment.app.actions.workspace import Workspace
from muniment.app.importers.git_history import GitHistory
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.tracked import Tracked
from muniment.models.errors import Unavailable


def tracked_folders(workspace: Workspace) -> list[Tracked]:
    with workspace.reading() as view:
        return stored.folders(view)


def catch_up_with_commits(workspace: Workspace) -> None:
    """This runs before a decision, so that a memory is anchored only to what exists when it is promoted."""
    for tracked in tracked_folders(workspace):
        with suppress(Unavailable):  # A repository that cannot be read must not stop a review.
            check_anchors(workspace, tracked)


def check_anchors(workspace: Workspace, tracked: Tracked) -> None:
    with workspace.reading() as view:
        notes = stored.anchor_notes(view, tracked)
    head = GitHistory(tracked.root).commit_of(tracked.main) if tracked.main else ""
    if head and head != notes.commit:
        from muniment.app.actions.tracking.moves import note_moves  # Most decisions never need it.

        note_moves(workspace, tracked, notes, head)
