"""A tool call names files as its client does. Conditions name them from the repository's root."""

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from muniment.app.governance.conditions.shell import runs_in
from muniment.app.importers.repository import repository_of, working_tree
from muniment.app.packets.touching import Touch
from muniment.models.packets.sessions import ToolCall

_MOST_PATHS = 200
_PATH_LIKE = re.compile(r"[^\s*?:]{1,300}|[A-Za-z]:/[^*?]{1,300}")


def touch_of(call: ToolCall, working_in: Path, started_in: Path) -> Touch:
    folder = working_in / call.folder
    runs = tuple(runs_in(call.command)) if call.command else ()
    patched_in = next((run.folder for run in runs if run.words[0] == "apply_patch"), ".")
    paths = from_root(call.files, folder / patched_in, started_in)
    operands = (
        posixpath.join(run.folder, word)
        for run in runs
        for word in run.operands
        if _names_a_file(folder / run.folder, word)
    )
    written = from_root((posixpath.join(run.folder, word) for run in runs for word in run.written), folder, started_in)
    entered = from_root((f"{run.folder}/" for run in runs if run.folder != "."), folder, started_in)
    return Touch(
        paths=paths,
        mentioned=(*from_root(operands, folder, started_in), *written, *entered),
        changed=(*(paths if call.changes_files else ()), *written),
        runs=runs,
    )


def from_root(paths: Iterable[str], working_in: Path, started_in: Path) -> tuple[str, ...]:
    """Name each path from the root of the session's repository, and leave out those that lie elsewhere."""
    root = working_tree(started_in) or started_in.resolve()
    named = (
        _from_root(working_in / path, root) for path in list(dict.fromkeys(paths))[:_MOST_PATHS] if "\0" not in path
    )
    return tuple(dict.fromkeys(filter(None, named)))


def as_named_by_agent(path: str, folder: Path | None) -> str:
    """An agent may name a path from the repository's root, or in full."""
    path = path.replace("\\", "/")
    found = from_root([path], folder, folder) if folder and Path(path).is_absolute() else ()
    return found[0] if found else posixpath.normpath(path).lstrip("/")


def _from_root(path: Path, root: Path) -> str:
    """Another worktree of the same repository has the same paths, even if it lies inside this one."""
    located = Path(os.path.realpath(path.parent), path.name) if path.name != ".." else Path(os.path.realpath(path))
    own = working_tree(located.parent)
    if own and own != root and (ours := repository_of(root)) and (theirs := repository_of(own)):
        root = own if ours.folder == theirs.folder else root
    return located.relative_to(root).as_posix() if located.is_relative_to(root) and located != root else ""


def _names_a_file(folder: Path, word: str) -> bool:
    """A plain word such as `test` is a subcommand more often than a folder."""
    if not _PATH_LIKE.fullmatch(word):
        return False
    return "/" in word or "." in word or os.path.isfile(folder / word)  # noqa: PTH113  # It never raises.
