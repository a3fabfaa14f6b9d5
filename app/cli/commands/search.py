from typing import Annotated

from typer import Argument, Option

from muniment.app.actions.library.records import Listing
from muniment.app.actions.library.search import search
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import MOST_LISTED, Json, Scope, State
from muniment.app.cli.output import print_records


def command(
    text: Annotated[str, Argument(help="Words, taken literally.")],
    state: State = None,
    scope: Scope = None,
    limit: Annotated[int, Option(min=1, max=MOST_LISTED, help="At most this many.")] = 50,
    as_json: Json = False,
) -> None:
    """Search all memory, decided or not, best first."""
    among = Listing.parse({"state": state, "scope": scope})
    with Workspace.open() as workspace:
        found = search(workspace, text, scope=among.scope, state=among.state, limit=limit)
    print_records(found, as_json, "No memory matches.")
