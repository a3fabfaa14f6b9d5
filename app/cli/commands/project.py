from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from muniment.app.actions.review.project import rename_project
from muniment.app.actions.serving.projects import project_of, projects
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, PassphraseFile
from muniment.app.cli.output import answer, answer_in_table, progress_bar, say
from muniment.app.cli.reviewing import report, unlocked

command = Typer(help="The scope that each repository's agents work in.", add_completion=False)


@command.command("list")
def list_(as_json: Json = False) -> None:
    """List the repositories that agents have worked in."""
    with Workspace.open() as workspace:
        found = projects(workspace)
    rows = ((each.scope, each.folder) for each in found)
    named = [{"scope": each.scope, "folder": each.folder} for each in found]
    answer_in_table(named, ("Project", "Repository"), rows, "No agent has worked in a repository yet.", as_json)


@command.command()
def show(folder: Annotated[Path, Argument(exists=True, file_okay=False)] = Path(), as_json: Json = False) -> None:
    """Print the scope of a folder's project, for use with --scope. Outside a repository it is empty."""
    with Workspace.open() as workspace:
        scope = project_of(workspace, folder)
    answer({"scope": scope}, scope, as_json)


@command.command()
def rename(old: str, new: str, passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Rename a project, and move its memories and proposals with it. Naming another project joins the two."""
    with unlocked(passphrase_file) as reviewer, progress_bar() as progress:
        outcome = rename_project(reviewer, old, new, progress)
    if not as_json:
        say(f"The project {old} is now {new}.")
    report(outcome, "Moved", as_json)
