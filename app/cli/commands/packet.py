import os
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from muniment.app.actions.packets.issuing import issue
from muniment.app.actions.tracking.commits import catch_up_with_commits
from muniment.app.actions.workspace import Workspace
from muniment.app.cli import issuing
from muniment.app.cli.options import AsOf, BoundaryOption, Branch, Json, Scope, ValidAt
from muniment.app.cli.output import answer
from muniment.app.ledger import age
from muniment.models.errors import BadInput
from muniment.models.packets.packet import DEFAULT_BUDGET, Format


def command(
    purpose: Annotated[str, Option(help="What the recipient is about to do.")],
    recipient: Annotated[str, Option(help="Who it is for.")],
    scope: Scope = None,
    budget: issuing.Budget = DEFAULT_BUDGET,
    max_bytes: issuing.MaxBytes = None,
    boundary: BoundaryOption = None,
    branch: Branch = None,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    expires: issuing.Expires = "24h",
    parent: issuing.Parent = None,
    proposals: issuing.Proposals = True,
    require_trace: issuing.RequireTrace = False,
    forbid: issuing.Forbid = None,
    format: Annotated[str | None, Option(help=f"One of {', '.join(Format)}.")] = None,
    repository: Annotated[
        Path, Option(exists=True, file_okay=False, help="The working tree whose git state a seed reports.")
    ] = Path(),
    seed_folder: Annotated[Path | None, Option(help="Put a seed's files under here, not in the workspace.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Also write the signed envelope here.")] = None,
    encrypt_to: Annotated[
        list[str] | None, Option(help="Encrypt the envelope to this age or SSH public key. May be repeated.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Issue a signed packet of what was decided, and print its text."""
    request = issuing.request_of(locals())
    # Whatever could fail is checked first, because the receipt says that the packet was served.
    if output and (output.is_dir() or not os.access(output if output.exists() else output.parent, os.W_OK)):
        raise BadInput(
            f"{output} cannot be written.", "Name a file in a folder that exists, and that you may write to."
        )
    if encrypt_to:
        if not output:
            raise BadParameter("it encrypts the envelope, so it needs -o FILE", param_hint="--encrypt-to")
        age.encrypt(b"", encrypt_to)
    with Workspace.open() as workspace:
        catch_up_with_commits(workspace)
        issued = issue(workspace, request, repository=repository, seed_folder=seed_folder)
    if output:
        output.write_bytes(age.encrypt(issued.envelope, encrypt_to) if encrypt_to else issued.envelope)
    answer(issued.packet, issued.packet.text, as_json)
