from muniment.app.actions.team.overview import disputes
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import print_json, print_table, say
from muniment.models.instants import local


def command(as_json: Json = False) -> None:
    """List what reviewers decided differently at the same time."""
    with Workspace.open() as workspace:
        found = disputes(workspace)
    if as_json:
        print_json(found)
        return
    for dispute in found:
        words = {record.id: record.content for record in dispute.records}
        say(dispute.why)
        rows = ((each.id, each.disposition, each.by, local(each.at), words[each.id]) for each in dispute.sides)
        print_table(("Id", "Decision", "By", "When", "Memory"), rows, "")
        say("")
    say("Keep versions with `muniment settle ID…`, or reject them." if found else "There are no disputes.")
