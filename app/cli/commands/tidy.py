from typing import Annotated

from typer import Option

from muniment.app.actions.review.tidy import tidy
from muniment.app.actions.serving.tidying import foreseen_tidying
from muniment.app.actions.workspace import Workspace
from muniment.app.cli import options
from muniment.app.cli.output import answer_in_table, progress_bar, say
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.scopes import parse_scope


def command(
    scope: options.Scope = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List what would change.")] = False,
    passphrase_file: options.PassphraseFile = None,
    as_json: options.Json = False,
) -> None:
    """Bring must-keep back within half a packet, and give conditions to rules that an earlier release imported.

    It is one decision, which `undo` takes back. Every memory stays in force.
    """
    within = None if scope is None else parse_scope(scope)
    if dry_run:
        with Workspace.open() as workspace:
            found = foreseen_tidying(workspace, within)
        rows = ((each.record.id, each.label, each.record.content) for each in found)
        answer_in_table(found, ("Id", "Change", "Memory"), rows, "There is nothing to tidy.", as_json)
        return
    with unlocked(passphrase_file) as reviewer, progress_bar() as progress:
        outcome = tidy(reviewer, within, progress)
    report(outcome, "Tidied", as_json)
    if not (outcome.changed or as_json):
        say("There is nothing to tidy.")
