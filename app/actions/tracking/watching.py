"""Looking at every tracked folder, as the background job and the commands that report on files do."""

from muniment.app.actions.workspace import Workspace
from muniment.app.store.memories import tracked as stored
from muniment.models.errors import MunimentError
from muniment.models.omissions import Skipped


def look(workspace: Workspace) -> list[Skipped]:
    """Propose the edits that were made since the last look. Return what could not be read, which stops nothing else."""
    with workspace.reading() as view:
        folders = stored.folders(view)
    if not folders:
        return []
    from muniment.app.actions.tracking.following import follow  # Only those who track pay for the importers.

    skipped: list[Skipped] = []
    for tracked in folders:
        try:
            skipped += follow(workspace, tracked).skipped
        except (MunimentError, OSError) as error:
            skipped.append(Skipped(where=tracked.folder, why=str(error)))
    return skipped
