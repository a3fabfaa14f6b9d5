from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import Annotated

from typer import Argument, Context, Option, Typer, confirm

from muniment.app.actions.review.reviewer import unlock
from muniment.app.actions.review.slimming import slim, undo_slimming
from muniment.app.actions.tracking import patching
from muniment.app.actions.tracking.adding import addition
from muniment.app.actions.tracking.commits import tracked_folders
from muniment.app.actions.tracking.folders import tracked_at
from muniment.app.actions.tracking.outdated import outdated_lines
from muniment.app.actions.tracking.report import report, slimmable
from muniment.app.actions.tracking.watching import look
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.commands.imports import print_contradictions
from muniment.app.cli.options import Id, Json, PassphraseFile
from muniment.app.cli.output import (
    answer,
    answer_in_table,
    can_ask,
    complain,
    print_json,
    print_table,
    progress_bar,
    say,
)
from muniment.app.cli.reviewing import passphrase
from muniment.models.files.tracking import FilesReport

command = Typer(add_completion=False)

Yes = Annotated[bool, Option("--yes", help="Write the patch without asking. Otherwise a script is only shown it.")]

Folder = Annotated[Path, Argument(help="A tracked folder, or any path in it.")]

_WITHOUT_HOOKS = "A client without Muniment's hooks, or a teammate without Muniment, will no longer get these lines."
_NONE_TRACKED = "Nothing is tracked. Run `muniment track` in a repository."


@command.callback(invoke_without_command=True)
def outdated(context: Context, as_json: Json = False) -> None:
    """Look at the tracked files now, and list the lines that a decision has outdated."""
    if context.invoked_subcommand:
        return
    with Workspace.open() as workspace:
        look_now(workspace)
        found, folders = outdated_lines(workspace), tracked_folders(workspace)
    rows = (
        (f"{each.folder + '/' if folders[1:] else ''}{each.path}:{each.line}", f"{each.says}\n> {each.why}")
        for each in found
    )
    answer_in_table(found, ("Line", "Still says"), rows, "No line is outdated." if folders else _NONE_TRACKED, as_json)
    if found and not as_json:
        say("`muniment files fix` shows the patch.")


@command.command("list")
def list_(as_json: Json = False) -> None:
    """List the tracked folders."""
    with Workspace.open() as workspace:
        found = tracked_folders(workspace)
    rows = ((each.scope or "-", each.boundary, each.folder + " (missing)" * (not each.root.is_dir())) for each in found)
    answer_in_table(found, ("Project", "Audience", "Folder"), rows, _NONE_TRACKED, as_json)


@command.command()
def fix(
    ids: Annotated[list[str] | None, Argument(help="Patch only the lines of these memories.")] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Patch the outdated lines. Every other byte stays, and nothing is committed."""
    with Workspace.open() as workspace:
        look_now(workspace)
        patches = patching.fixes(workspace, ids or ())
        written = _agreed(patches, "No line is outdated.", yes=yes, as_json=as_json)
        if written:
            patching.apply(workspace, patches)
    if as_json:
        print_json([line.as_json() | {"patched": written} for patch in patches for line in patch.fixes])
    elif written:
        _say_written(patches)


@command.command()
def add(
    memory: Id,
    to: Annotated[Path, Option(help="The instruction file, or the repository in which to choose one.")] = Path(),
    heading: Annotated[str, Option(help="Put it under this heading, instead of the most suitable.")] = "",
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Write a memory that is in force into an instruction file, for teammates without Muniment."""
    with Workspace.open() as workspace:
        look_now(workspace)
        patch = addition(workspace, memory, to, heading)
        if written := _agreed([patch], "", yes=yes, as_json=as_json):
            patching.apply(workspace, [patch])
    if as_json:
        print_json({"path": patch.path, "folder": patch.tracked.folder, "diff": patch.diff, "patched": written})
    elif written:
        _say_written([patch])


@command.command("report")
def report_(path: Folder = Path(), as_json: Json = False) -> None:
    """Say what the files cost at every start, where they contradict or repeat each other, and what is stale."""
    with Workspace.open() as workspace, progress_bar() as progress:
        look_now(workspace)
        found = report(workspace, tracked_at(workspace, path), progress)
    if as_json:
        print_json(found)
    else:
        _print_report(found)


@command.command("slim")
def slim_(
    path: Folder = Path(),
    heading: Annotated[
        list[str] | None, Option(help="Move only the sections with these words in their heading.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Put back what the latest slimming moved.")] = False,
    yes: Yes = False,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Take the lines that only some tasks need out of the files. Hooks then serve them when they apply."""
    with Workspace.open() as workspace:
        look_now(workspace)
        tracked = tracked_at(workspace, path)
        if undo:
            restored = undo_slimming(unlock(workspace, passphrase(passphrase_file)), tracked)
            answer({"restored": restored}, f"Restored {', '.join(restored)}.", as_json)
            return
        found = slimmable(workspace, tracked)
        moves = [move for move in found.moves if any(each.lower() in move.heading.lower() for each in heading or [""])]
        patches = found.patches(moves)
        rows = (f"{move.path} › {move.heading}: served {move.applies_when.label}." for move in moves)
        caution = "\n".join([*rows, _WITHOUT_HOOKS])
        if written := _agreed(patches, "No line can be moved.", yes=yes, as_json=as_json, caution=caution):
            slim(unlock(workspace, passphrase(passphrase_file)), moves, patches)
    if as_json:
        print_json({"moves": moves, "patched": written})
    elif written:
        _say_written(patches)
        say("`muniment files slim --undo` puts them back.")


def look_now(workspace: Workspace) -> None:
    for each in look(workspace):
        complain(f"{each.where}: {each.why}")


def _agreed(patches: Sequence[patching.Patch], nothing: str, *, yes: bool, as_json: bool, caution: str = "") -> bool:
    """Show the patches, and say whether they are to be written."""
    if not as_json:
        say("\n".join([*(patch.diff for patch in patches), caution]).rstrip() if patches else nothing)
    if yes or not patches:
        return bool(patches)
    if not as_json and can_ask():
        return confirm("Write this?")
    complain("Nothing was written. Add --yes to write it.")
    return False


def _say_written(patches: Sequence[patching.Patch]) -> None:
    say(f"Patched {', '.join(patch.path for patch in patches)}. Nothing was committed.")


def _print_report(found: FilesReport) -> None:
    rows = (
        (
            each.path,
            f"{each.tokens:,}",
            f"at every start of {', '.join(each.loaded_by)}" if each.loaded_by else each.applies,
        )
        for each in found.files
    )
    print_table(("File", "Tokens", "Applies"), rows, "It has no instruction file.")
    if not (found.contradictions or found.repetitions or found.stale):
        say("\nNothing was found that contradicts, repeats or is stale.")
    print_contradictions(found.contradictions)
    if found.repetitions:
        say("\nSaid more than once:")
        repeats = (
            f"{', '.join(place.label for place in each.places)}\n  {shorten(each.says, 110)}"
            for each in found.repetitions
        )
        say("\n".join(repeats))
    if found.stale:
        say("\nStale:")
        say("\n".join(f"{each.label}: {each.why}\n  {shorten(each.says, 110)}" for each in found.stale))
    if tokens := sum(move.tokens for move in found.movable):
        say(f"\n`muniment files slim` can move about {tokens:,} tokens from every start to the moments that need them.")
