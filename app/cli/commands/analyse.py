from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer, progress_bar


def command(as_json: Json = False) -> None:
    """Bring likely conflicts, duplicates and embeddings up to date. The window does this by itself."""
    with Workspace.open() as workspace, progress_bar() as progress:
        done = analyse(workspace, progress)
    if done.models:
        said = f"Up to date, by words and by meaning (compared: {done.compared:,}; embedded: {done.embedded:,})."
    else:
        said = f"Up to date, by words (compared: {done.compared:,}). `muniment models install` adds meaning."
    answer(done, said, as_json)
