from muniment.app.actions.safety.audit import rebuild
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer, progress_bar


def command(as_json: Json = False) -> None:
    """Make the tables and the search index anew from the signed events."""
    with Workspace.open() as workspace, progress_bar() as progress:
        events = rebuild(workspace, progress)
    answer({"events": events}, f"Rebuilt from {events:,} events.", as_json)
