from muniment.app.actions.inbox import inbox
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import print_json, print_table


def command(as_json: Json = False) -> None:
    """List what awaits review, most pressing first."""
    with Workspace.open() as workspace:
        items = inbox(workspace)
    if as_json:
        print_json(items)
    else:
        rows = (
            (each.id, each.queue.label, each.provenance.author, ", ".join(each.why), each.content) for each in items
        )
        print_table(("Id", "Queue", "From", "Why", "Proposal"), rows, "Nothing awaits review.")
