from pathlib import Path
from typing import Annotated

from typer import Option

from muniment.app.actions.packets import issue
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import AsOf, BoundaryOption, Branch, Json, Scope, ValidAt
from muniment.app.cli.output import print_json, say
from muniment.models.instants import duration
from muniment.models.packet import DEFAULT_BUDGET, PacketRequest


def command(
    purpose: Annotated[str, Option(help="What the recipient is about to do.")],
    recipient: Annotated[str, Option(help="Who it is for.")],
    scope: Scope = None,
    budget: Annotated[int, Option(help="In tokens.")] = DEFAULT_BUDGET,
    max_bytes: Annotated[int | None, Option(help="A second limit, in UTF-8 bytes.")] = None,
    boundary: BoundaryOption = None,
    branch: Branch = None,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    expires: Annotated[str, Option(help="How long it stays current, such as 90m, 24h or 7d.")] = "24h",
    output: Annotated[Path | None, Option("--output", "-o", help="Also write the signed envelope here.")] = None,
    as_json: Json = False,
) -> None:
    """Issue a signed packet of what was decided, and print its text."""
    request = PacketRequest.parse({**locals(), "lifetime": duration(expires)})
    with Workspace.open() as workspace:
        issued = issue(workspace, request)
    if output:
        output.write_bytes(issued.envelope)
    if as_json:
        print_json(issued.packet)
    else:
        say(issued.packet.text)
