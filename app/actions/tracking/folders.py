"""These actions say which folders are tracked, and which of their files are read."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path

from muniment.app.actions.importing.files import read_sources
from muniment.app.actions.importing.reading import Reading
from muniment.app.actions.serving.projects import project_of
from muniment.app.actions.tracking.commits import tracked_folders
from muniment.app.actions.user_files import read_limited
from muniment.app.actions.workspace import Workspace
from muniment.app.importers.git_history import GitHistory
from muniment.app.importers.instruction_files import RULE_FILES, is_repository, repository_files
from muniment.app.importers.limits import MAX_DOCUMENT_CHARACTERS
from muniment.app.importers.notes import is_auto_memory
from muniment.app.importers.repository import repository_of
from muniment.app.importers.sources import MARKDOWN_SUFFIXES, Source
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.tracked import Tracked
from muniment.models.errors import BadInput, NotFound
from muniment.models.files.imports import ImportOptions
from muniment.models.text import well_formed

__all__ = ["Tracked"]  # Doors may not import the store, where it is defined.

_LONGEST_FILE = 4 * MAX_DOCUMENT_CHARACTERS


def tracked_at(workspace: Workspace, path: Path) -> Tracked:
    """Return the innermost tracked folder that holds the path."""
    path = path.expanduser().resolve()
    around = [each for each in tracked_folders(workspace) if path.is_relative_to(each.root)]
    if not around:
        raise NotFound(f"{path} is not tracked.", "Run `muniment track` there, or see `muniment files list`.")
    return max(around, key=lambda each: len(each.folder))


def describe(workspace: Workspace, path: Path, scope: str | None = None, boundary: str | None = None) -> Tracked:
    """Say how the folder around a path would be tracked. What was chosen for it earlier stays, unless it is named."""
    path = path.expanduser().resolve()
    if not path.exists():
        raise BadInput(f"There is nothing at {path}.", "Check the path.")
    root = path if path.is_dir() else path.parent
    auto_memory = is_auto_memory(root / "MEMORY.md")
    versioned = not auto_memory and repository_of(root) is not None
    if versioned:
        root = next(filter(is_repository, (root, *root.parents)))
    if str(root) != well_formed(str(root)):
        raise BadInput("That folder's name is not UTF-8 text.", "Rename it.")
    earlier = next((each for each in tracked_folders(workspace) if each.root == root), None)
    if scope is None:
        scope = earlier.scope if earlier else _project(workspace, root, auto_memory=auto_memory)
    return Tracked.parse(
        {
            "folder": str(root),
            "scope": scope,
            "boundary": boundary or (earlier.boundary if earlier else None),
            "main": GitHistory(root).main_branch() if versioned else "",
            "auto_memory": auto_memory,
        }
    )


def auto_memory_of(repository: Path) -> Path:
    """Return the folder in which Claude Code keeps its own notes on a repository. Its worktrees share that."""
    settings = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    found = repository_of(repository)
    name = re.sub(r"[^a-zA-Z0-9]", "-", str(found.folder if found else repository))
    return (settings / "projects" / name / "memory").resolve()


def with_auto_memory(tracked: Tracked) -> Tracked:
    """Say how a repository's auto-memory would be tracked. Claude Code need not have made the folder yet."""
    return tracked.but(folder=str(auto_memory_of(tracked.root)), main="", auto_memory=True)


def untrack(workspace: Workspace, path: Path) -> list[Tracked]:
    """Stop following a folder and its auto-memory. The memories stay as they are, and so do the files."""
    tracked = tracked_at(workspace, path)
    with workspace.writing() as change:
        ended = [each for each in stored.folders(change) if each.root in (tracked.root, auto_memory_of(tracked.root))]
        for each in ended:
            stored.remove_folder(change, each)
            notes = stored.file_notes(change, each)
            readable = {memory.id for memory in change.memories(notes.lines.values()) if memory.claim}
            lines = {key: memory_id for key, memory_id in notes.lines.items() if memory_id in readable}
            stored.put_file_notes(change, each, stored.FileNotes(lines=lines, moved_out=notes.moved_out))
    return ended


def files_on_disk(tracked: Tracked) -> dict[str, bytes]:
    """Return the bytes of each file that is followed, by its path from the folder."""
    root = tracked.root
    paths = sorted(filter(Path.is_file, root.glob("*.md"))) if tracked.auto_memory else repository_files(root).governed
    return {each.relative_to(root).as_posix(): read_limited(each, _LONGEST_FILE) for each in paths if _is_safe(each)}


def source_of(tracked: Tracked, path: str, data: bytes) -> Source:
    options = ImportOptions.parse({"scope": tracked.scope, "boundary": tracked.boundary})
    real = (tracked.root / path).resolve()
    return Source(real, well_formed(path), len(data), lambda: io.BytesIO(data), options, not tracked.auto_memory)


def read_files(tracked: Tracked, files: Mapping[str, bytes]) -> Reading:
    """Read these versions of the folder's files, which need not be the ones on the disk."""
    name = "Claude Code's auto-memory" if tracked.auto_memory else tracked.root.name
    options = ImportOptions.parse({"scope": tracked.scope, "boundary": tracked.boundary})
    return read_sources(name, [source_of(tracked, path, data) for path, data in files.items()], options)


def _is_safe(path: Path) -> bool:
    """A pull can bring a link to any file of the user's, so a link is followed only to Markdown or a rule file."""
    target = path.resolve()
    return str(path) == well_formed(str(path)) and (
        target.suffix.lower() in MARKDOWN_SUFFIXES or target.name in RULE_FILES
    )


def _project(workspace: Workspace, root: Path, *, auto_memory: bool) -> str:
    owners = (each.scope for each in tracked_folders(workspace) if auto_memory_of(each.root) == root)
    scope = next(owners, "") if auto_memory else project_of(workspace, root)
    if not scope:
        where = "the auto-memory of no tracked repository" if auto_memory else "not in a git repository"
        raise BadInput(
            f"{root} is {where}, so it has no project.", "Name a project for it. In a terminal, use --scope."
        )
    return scope
