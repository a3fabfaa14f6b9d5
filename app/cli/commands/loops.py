from typing import Annotated

from typer import Option

from muniment.app.actions.packets.loops import loops, open_loops
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import MOST_LISTED, Json, Scope
from muniment.app.cli.output import answer_in_table
from muniment.models.instants import local
from muniment.models.packets.returns import Loop, Stage
from muniment.models.scopes import parse_scope


def command(
    scope: Scope = None,
    unclosed: Annotated[bool, Option("--open", help="Only those that were returned and have not closed.")] = False,
    limit: Annotated[
        int | None, Option(min=0, max=MOST_LISTED, help="Look at only this many of the latest packets.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show whether each packet's loop closed: returned, dispositioned, and inherited by a later packet."""
    with Workspace.open() as workspace:
        found = (open_loops if unclosed else loops)(workspace, limit, scope=parse_scope(scope or ""))
    rows = [(each.packet_id, local(each.issued_at), each.recipient, each.stage, _next(each)) for each in found]
    answer_in_table(found, ("Packet", "Issued", "To", "Stage", "Next"), rows, "There is no such packet yet.", as_json)


def _next(loop: Loop) -> str:
    return {
        Stage.SERVED: "its recipient returns",
        Stage.RETURNED: f"review {', '.join(loop.awaiting)}",
        Stage.DISPOSITIONED: "a later packet inherits the result",
        Stage.CLOSED: f"nothing; {loop.closed_by} inherited the result",
    }[loop.stage]
