from typing import Annotated

from typer import Argument, Typer

from muniment.app.actions.library.branches import branches
from muniment.app.actions.review.branches import abandon_branch, merge_branch
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, PassphraseFile, Reason
from muniment.app.cli.output import answer_in_table, say
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.instants import local

command = Typer(help="Branches, forks and experiments, which canonical packets never carry.", add_completion=False)

Name = Annotated[str, Argument(help="The branch's name.")]


@command.command("list")
def list_(as_json: Json = False) -> None:
    """List the branches. `propose --branch NAME` starts one."""
    with Workspace.open() as workspace:
        found = branches(workspace)
    rows = ((each.status, each.holding, each.pending, local(each.last_change), each.name) for each in found)
    answer_in_table(found, ("Status", "Holding", "Pending", "Changed", "Name"), rows, "There are no branches.", as_json)


@command.command()
def merge(name: Name, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Close a branch, and put its memories in the inbox as canonical proposals."""
    with unlocked(passphrase_file) as reviewer:
        outcome = merge_branch(reviewer, name, reason=reason)
    _report(outcome, "Merged. Now awaiting review:", as_json)


@command.command()
def abandon(name: Name, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Close a branch. Its memories stay in history."""
    with unlocked(passphrase_file) as reviewer:
        outcome = abandon_branch(reviewer, name, reason=reason)
    _report(outcome, "Abandoned", as_json)


def _report(outcome: Outcome, done: str, as_json: bool) -> None:
    report(outcome, done, as_json)
    if outcome == Outcome() and not as_json:
        say("That branch is already closed.")
