from muniment.app.actions.serving.activity import agents
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer_in_table
from muniment.models.instants import local


def command(as_json: Json = False) -> None:
    """List agents: the last contact of each, its packets, what became of its proposals, and its grant."""
    with Workspace.open() as workspace:
        found = agents(workspace)
    rows = (
        (
            each.name,
            "never" if each.last_contact is None else local(each.last_contact),
            each.packets,
            ", ".join(f"{count:,} {state}" for state, count in each.proposals.items()) or "none",
            each.grant.summary,
        )
        for each in found
    )
    headings = "Agent", "Last contact", "Packets", "Proposals", "Grant"
    answer_in_table(found, headings, rows, "No agent has been here yet. Try `muniment connect claude-code`.", as_json)
