"""This action looks at every tracked folder, for the background job and the commands that report on files."""

from muniment.app.actions.tracking.commits import check_anchors, tracked_folders
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import MunimentError
from muniment.models.omissions import Skipped


def look(workspace: Workspace) -> list[Skipped]:
    """Propose the edits that were made since the last look, and check the anchors. Return what could not be read."""
    folders = tracked_folders(workspace)
    if not folders:
        return []
    from muniment.app.actions.tracking.following import follow  # Only those who track pay for the importers.

    skipped: list[Skipped] = []
    for tracked in folders:
        try:
            skipped += follow(workspace, tracked).skipped
            check_anchors(workspace, tracked)
        except (MunimentError, OSError) as error:
            skipped.append(Skipped(where=tracked.folder, why=str(error)))
    return skipped
