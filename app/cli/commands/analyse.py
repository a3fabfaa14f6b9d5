from muniment.app.actions.analyse import analyse
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import print_json, progress_bar, say


def command(as_json: Json = False) -> None:
    """Bring likely conflicts, duplicates and embeddings up to date. The window does this by itself."""
    with Workspace.open() as workspace, progress_bar() as progress:
        done = analyse(workspace, progress)
    if as_json:
        print_json(done)
    elif done.models:
        say(f"Up to date, by words and by meaning (compared: {done.compared:,}; embedded: {done.embedded:,}).")
    else:
        say(f"Up to date, by words (compared: {done.compared:,}). `muniment models install` adds meaning.")
