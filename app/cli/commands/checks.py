from muniment.app.actions.inbox.checks import due
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer_in_table


def command(as_json: Json = False) -> None:
    """List the memories that have come back for a check, and why."""
    with Workspace.open() as workspace:
        found = due(workspace)
    rows = ((each.id, "\n".join([each.content, *(f"> {cause.why}" for cause in each.causes)])) for each in found)
    answer_in_table(found, ("Id", "Memory"), rows, "Nothing is due for a check.", as_json)
