from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from muniment.app.actions.packets.verify import replay
from muniment.app.actions.user_files import read_limited
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer
from muniment.app.packets.envelope import MAX_ENVELOPE_BYTES
from muniment.models.packets.packet import ReplayResult


def command(packet: Annotated[str, Argument(help="A signed packet's file, or its id.")], as_json: Json = False) -> None:
    """Make a packet again from the ledger, and compare."""
    file = Path(packet)
    with Workspace.open() as workspace:
        replayed = replay(workspace, read_limited(file, MAX_ENVELOPE_BYTES) if file.is_file() else packet)
    answer(replayed, "\n".join((replayed.result, *replayed.causes)), as_json)
    if replayed.result is ReplayResult.DIVERGED:
        raise Exit(1)
