from pathlib import Path
from typing import Annotated

from typer import Option

from muniment.app.actions.safety.backups import automatic_backups, back_up
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer, answer_in_table
from muniment.app.keys.home import Home
from muniment.models.instants import local


def command(
    output: Annotated[
        Path | None, Option("--output", "-o", help="The file to write. By default it joins the automatic backups.")
    ] = None,
    only_list: Annotated[bool, Option("--list", help="Name the automatic backups, and take none.")] = False,
    as_json: Json = False,
) -> None:
    """Write an encrypted backup, which your passphrase or recovery code opens on any machine."""
    if only_list:
        _list(as_json)
        return
    with Workspace.open() as workspace:
        backup = back_up(workspace, output)
    answer(backup, f"Backed up {backup.events:,} events to {backup.path}.", as_json)


def _list(as_json: bool) -> None:
    backups = automatic_backups(Home.default())
    rows = ((local(each.taken_at), f"{each.events:,}", each.path) for each in backups)
    answer_in_table(backups, ("Taken", "Events", "File"), rows, "There is no automatic backup yet.", as_json)
