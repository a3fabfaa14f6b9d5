from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from muniment.app.actions.packets.handover import own_recipient
from muniment.app.actions.packets.verify import device_pem, export_trust_root
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer

command = Typer(help="What others need in order to verify your packets.", add_completion=False)


@command.command()
def export(
    output: Annotated[Path, Option("--output", "-o", help="Where to write it.")],
    pem: Annotated[bool, Option("--pem", help="Write this device's public key, for OpenSSL.")] = False,
    as_json: Json = False,
) -> None:
    """Write the workspace's trust root, for a verifier to pin."""
    with Workspace.open() as workspace:
        if pem:
            output.write_text(device_pem(workspace), encoding="utf-8")
        else:
            export_trust_root(workspace, output)
    answer({"workspace": workspace.id, "file": str(output)}, f"Wrote {output} for workspace {workspace.id}.", as_json)


@command.command()
def recipient(as_json: Json = False) -> None:
    """Print the age recipient to which others can encrypt a packet for this device."""
    with Workspace.open() as workspace:
        key = own_recipient(workspace)
    answer({"recipient": key}, key, as_json)
