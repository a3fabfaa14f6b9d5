"""A command that changes members, devices or policy publishes the change at once, if it can."""

from muniment.app.actions.team.sync import has_mirror, sync
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.output import complain
from muniment.models.errors import MunimentError

MIRROR_HELP = "A git URL, a path ending in .git, s3://BUCKET/PREFIX, or a folder."


def publish(workspace: Workspace) -> bool:
    """Sync, and say whether that worked. The change is recorded whether or not the mirror can be reached."""
    if not has_mirror(workspace):
        return False
    try:
        sync(workspace)
    except MunimentError as failure:
        complain(f"It is recorded here, and the next sync will publish it. {failure}")
        return False
    return True
