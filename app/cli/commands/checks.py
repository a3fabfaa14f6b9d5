from muniment.app.actions.inbox.checks import due
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.commands.files import look_now
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer_in_table
from muniment.models.review.checks import Cause, Occasion


def command(as_json: Json = False) -> None:
    """List the memories that have come back for a check, and why."""
    with Workspace.open() as workspace:
        look_now(workspace)
        found = due(workspace)
    rows = ((each.id, "\n".join([each.content, *map(_explained, each.causes)])) for each in found)
    answer_in_table(found, ("Id", "Memory"), rows, "Nothing is due for a check.", as_json)


def _explained(cause: Cause) -> str:
    corrected = cause.occasion is Occasion.ANCHOR and cause.memory
    return f"> {cause.why}" + (f" `muniment promote {cause.memory}` corrects it." if corrected else "")
