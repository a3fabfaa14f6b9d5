from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Typer

from muniment.app.actions.importing import batches
from muniment.app.actions.library import records
from muniment.app.actions.review.batches import adopt_batch, reject_batch
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, PassphraseFile, Reason
from muniment.app.cli.output import answer, answer_in_table, print_json, print_records, progress_bar, say
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.files.imports import Contradiction
from muniment.models.instants import local

command = Typer(help="Earlier imports, each of which is one batch.", add_completion=False)

BatchId = Annotated[str, Argument(help="An import's id, from `imports list`.")]


@command.command("list")
def list_(as_json: Json = False) -> None:
    """List the imports, newest first."""
    with Workspace.open() as workspace:
        found = batches.batches(workspace)
    rows = (
        (
            each.id,
            local(each.at),
            each.records,
            each.pending,
            each.derived,
            each.confirmed,
            each.source + " (undone)" * each.undone,
        )
        for each in found
    )
    answer_in_table(
        found,
        ("Id", "When", "Records", "Pending", "Derived", "Confirmed", "From"),
        rows,
        "Nothing was imported.",
        as_json,
    )


@command.command()
def show(batch: BatchId, as_json: Json = False) -> None:
    """List the records that an import added."""
    with Workspace.open() as workspace:
        print_records(records.records(workspace, batches.members(workspace, batch)), as_json, "It added nothing.")


@command.command()
def adopt(batch: BatchId, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Take the files' word for all of an import that still awaits review, in one decision."""
    with unlocked(passphrase_file) as reviewer, progress_bar() as progress:
        outcome = adopt_batch(reviewer, batch, reason=reason, progress=progress)
    report(outcome, "Adopted", as_json)
    if not (outcome.changed or as_json):
        say("Nothing in it can be adopted. Derived candidates must be put forward first.")


@command.command()
def reject(batch: BatchId, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Reject all of an import that is undecided, in one decision."""
    with unlocked(passphrase_file) as reviewer, progress_bar() as progress:
        outcome = reject_batch(reviewer, batch, reason=reason, progress=progress)
    report(outcome, "Rejected", as_json)
    if not (outcome.changed or as_json):
        say("Nothing in it is undecided.")


@command.command("put-forward")
def put_forward(
    ids: Annotated[list[str], Argument(help="Candidates' ids, or an import's for all of its own.")],
    as_json: Json = False,
) -> None:
    """Move derived candidates into the inbox."""
    with Workspace.open() as workspace:
        moved = batches.put_forward(workspace, ids)
    answer({"changed": moved}, f"Put {len(moved):,} forward.", as_json)


@command.command()
def contradictions(batch: BatchId, as_json: Json = False) -> None:
    """Show where an import seems to contradict itself or other memory."""
    with Workspace.open() as workspace, progress_bar() as progress:
        found = batches.contradictions(workspace, batch, progress)
    if as_json:
        print_json(found)
    elif found:
        print_contradictions(found)
    else:
        say("No contradiction was found.")


def print_contradictions(found: Sequence[Contradiction]) -> None:
    for each in found:
        say(f"\nThese may contradict each other. {each.reason}")
        for side in (each.one, each.other):
            say(f"  {side.id} ({side.source}): {' '.join(side.content.split())}")
