import sys
from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Context, Option, Typer, confirm

from muniment.app.actions.tracking import patching
from muniment.app.actions.tracking.commits import tracked_folders
from muniment.app.actions.tracking.outdated import outdated_lines
from muniment.app.actions.tracking.watching import look
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer_in_table, complain, print_json, say

command = Typer(add_completion=False)

Yes = Annotated[bool, Option("--yes", help="Write the patch without asking. Otherwise a script is only shown it.")]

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


def look_now(workspace: Workspace) -> None:
    for each in look(workspace):
        complain(f"{each.where}: {each.why}")


def _agreed(patches: Sequence[patching.Patch], nothing: str, *, yes: bool, as_json: bool) -> bool:
    """Show the patches, and say whether they are to be written."""
    if not as_json:
        say("\n".join(patch.diff for patch in patches) or nothing)
    if yes or not patches:
        return bool(patches)
    if not as_json and sys.stdin and sys.stdin.isatty():
        return confirm("Write this?")
    complain("Nothing was written. Add --yes to write it.")
    return False


def _say_written(patches: Sequence[patching.Patch]) -> None:
    say(f"Patched {', '.join(patch.path for patch in patches)}. Nothing was committed.")
