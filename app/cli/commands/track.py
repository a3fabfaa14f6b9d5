from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from muniment.app.actions.review.adopt import adopt_reading
from muniment.app.actions.tracking import folders
from muniment.app.actions.tracking.following import track
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.commands.import_ import print_faults, summarise
from muniment.app.cli.options import BoundaryOption, Json, PassphraseFile, Reason
from muniment.app.cli.output import print_json, say
from muniment.app.cli.reviewing import unlocked
from muniment.models.errors import BadInput


def command(
    path: Annotated[Path, Argument(help="A repository, or any path in it. No file is changed.")] = Path(),
    adopt: Annotated[bool, Option("--adopt", help="Put what the files say now in force, in one decision.")] = False,
    auto_memory: Annotated[
        bool, Option("--auto-memory", help="Also follow Claude Code's own notes on it, always as proposals.")
    ] = False,
    scope: Annotated[str | None, Option(help="Use this scope instead of the repository's project.")] = None,
    boundary: BoundaryOption = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Import a repository's instruction files and decision records into its project, and follow their edits."""
    with ExitStack() as stack:
        reviewer = stack.enter_context(unlocked(passphrase_file)) if adopt else None
        workspace = reviewer.workspace if reviewer else stack.enter_context(Workspace.open())
        tracked = folders.describe(workspace, path, scope, boundary)
        if auto_memory and tracked.auto_memory:
            raise BadInput(f"{tracked.folder} is an auto-memory folder itself.", "Leave out --auto-memory.")
        report = track(workspace, tracked, partial(adopt_reading, reviewer, reason=reason) if reviewer else None)
        notes = track(workspace, folders.with_auto_memory(tracked)) if auto_memory else None
    if as_json:
        print_json(report.as_json() | ({"auto_memory": notes} if notes else {}))
    else:
        say(f"Tracking {tracked.folder} for {f'the project {tracked.scope}' if tracked.scope else 'every project'}.")
        summarise(report)
        if notes:
            say(f"Claude Code's auto-memory is followed too, and gave {notes.added:,} proposals.")
        if report.added and not adopt:
            say("They wait in the inbox, and agents get none of them yet. `muniment track --adopt` takes them all.")
        say("`muniment files report` shows what the files cost, and where they repeat or contradict each other.")
    print_faults(report.but(skipped=report.skipped + (notes.skipped if notes else ())))
