from pathlib import Path
from typing import Annotated

from typer import Argument

from muniment.app.actions.tracking.folders import untrack
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer


def command(
    path: Annotated[Path, Argument(help="A tracked folder, or any path in it.")] = Path(), as_json: Json = False
) -> None:
    """Stop following a repository's files. Its memories and its files stay as they are."""
    with Workspace.open() as workspace:
        ended = untrack(workspace, path)
    answer(ended, "\n".join(f"{each.folder} is no longer tracked." for each in ended), as_json)
