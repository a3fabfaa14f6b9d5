from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from muniment.app.actions.analysis.local_models import install_models, local_models
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer, print_json, print_table, progress_bar, say
from muniment.app.keys.home import Home

command = Typer(help="The optional local models that compare memories by meaning.", add_completion=False)


@command.command()
def install(
    source: Annotated[Path | None, Option("--from", help="Copy them from this folder, and download nothing.")] = None,
    as_json: Json = False,
) -> None:
    """Download the models from Hugging Face, into MUNIMENT_MODELS or the workspace's folder."""
    with progress_bar() as progress:
        installed = install_models(Home.default(), source, progress)
    answer(
        installed,
        f"The models are in {installed.folder}. Open the window or run `muniment analyse` to put them to use.",
        as_json,
    )


@command.command()
def status(as_json: Json = False) -> None:
    """Say which models are installed."""
    found = local_models(Home.default())
    if as_json:
        print_json(found)
        return
    rows = (
        (each.repository, f"{each.size / 1e6:.0f} MB", "yes" if each.installed else "no", each.job)
        for each in found.models
    )
    print_table(("Model", "Size", "Installed", "What it does"), rows, "")
    say(
        f"Folder: {found.folder}"
        if found.libraries
        else "To run them, install Muniment with its extra: muniment[models]."
    )
