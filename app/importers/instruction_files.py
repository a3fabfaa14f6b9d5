"""This module lists a repository's instruction files and decision records."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from muniment.app.git import run_git

RULE_FILES = frozenset({".cursorrules", ".clinerules", ".windsurfrules", ".roorules", ".goosehints"})
DEPENDENCY_FOLDERS = frozenset({"node_modules", "site-packages", "venv", "vendor", "__pycache__", "__MACOSX"})

_RULE_FOLDERS = {
    ".agent": "rules",
    ".agents": "rules",
    ".amazonq": "rules",
    ".augment": "rules",
    ".claude": "rules",
    ".continue": "rules",
    ".cursor": "rules",
    ".devin": "rules",
    ".github": "instructions",
    ".kilocode": "rules",
    ".kiro": "steering",
    ".roo": "rules",
    ".serena": "memories",
    ".trae": "rules",
    ".windsurf": "rules",
}
CLIENT_FOLDERS = frozenset({*_RULE_FOLDERS, ".clinerules", ".codex", ".gemini", ".junie"})
"""Clients keep their instructions in these hidden folders."""

_IN_RULE_FOLDER = re.compile(
    r"(?:^|/)(?:(?:{})/.+|\.clinerules/.+|memory-bank/[^/]+|\.junie/guidelines)\.mdc?$".format(
        "|".join(re.escape(f"{client}/{rules}") for client, rules in _RULE_FOLDERS.items())
    )
)
_CLIENT_NAME = re.compile(r"(?:CLAUDE|AGENTS?|GEMINI|QWEN|WARP)(?:\.local|\.override)?\.md|copilot-instructions\.md")
_PERSONAL_NAME = re.compile(r"(?i)\.(?:local|override)\.mdc?$")
_DECISION_FOLDER = re.compile(r"(?i)adrs?|.*decisions?(?:[-_]records)?")
_FOLDER_NOTE = re.compile(r"(?i)(?:readme|index|licen[cs]e|changelog|(?:.*[-_])?template(?:-\w+)?)\.\w+")
_GIT_SECONDS = 20


class RepositoryFiles(NamedTuple):
    """The paths are below the repository's root, with links unresolved. A file with several names is listed once."""

    instructions: tuple[Path, ...]
    decisions: tuple[Path, ...]
    ignored: tuple[Path, ...]
    """These instruction files are left out because git ignores them, such as those of a downloaded dependency."""

    @property
    def governed(self) -> tuple[Path, ...]:
        return (*self.instructions, *self.decisions)


def repository_files(root: Path) -> RepositoryFiles:
    """List a repository's instruction files and decision records. A repository inside it is not entered."""
    ignored = _ignored_by_git(root)
    found = [each for each in _walk(root, root, ignored, set()) if is_governed(each.relative_to(root))]
    foreign = [each for each in found if each in ignored and not _is_own_though_ignored(each.relative_to(root))]
    kept = _without_aliases([each for each in found if each not in foreign])
    instructions = tuple(each for each in kept if is_loaded_by_a_client(each.relative_to(root)))
    foreign += (each for folder in sorted(ignored) for each in _instructions_near_the_top(folder) if each not in found)
    return RepositoryFiles(instructions, tuple(each for each in kept if each not in instructions), tuple(foreign))


def is_governed(relative: PurePath) -> bool:
    """Say whether a path from a repository's root names an instruction file or a decision record."""
    if not all(map(is_worth_entering, relative.parent.parts)):
        return False
    in_decisions = any(map(holds_decisions, relative.parent.parts[-2:]))
    is_decision = in_decisions and relative.suffix.lower() == ".md" and not describes_its_folder(relative.name)
    return is_decision or is_loaded_by_a_client(relative)


def holds_decisions(folder: str) -> bool:
    return bool(_DECISION_FOLDER.fullmatch(folder))


def describes_its_folder(name: str) -> bool:
    return bool(_FOLDER_NOTE.fullmatch(name))


def is_worth_entering(folder: str) -> bool:
    return folder in CLIENT_FOLDERS or not (folder.startswith(".") or folder in DEPENDENCY_FOLDERS)


def is_loaded_by_a_client(path: PurePath) -> bool:
    """Say whether some client loads this file. Case matters below the root, where `docs/agents.md` is a manual."""
    name = f"{path.stem.upper()}{path.suffix.lower()}" if len(path.parts) == 1 else path.name
    named = path.name in RULE_FILES or _CLIENT_NAME.fullmatch(path.name) or _CLIENT_NAME.fullmatch(name)
    return bool(named or _IN_RULE_FOLDER.search(path.as_posix()))


def _is_own_though_ignored(relative: PurePath) -> bool:
    """People keep their personal instructions out of git, and their clients still load them."""
    in_client_folder = not CLIENT_FOLDERS.isdisjoint(relative.parts)
    return len(relative.parts) == 1 or in_client_folder or bool(_PERSONAL_NAME.search(relative.name))


def _walk(folder: Path, root: Path, ignored: frozenset[Path], entered: set[Path]) -> Iterator[Path]:
    """Yield the Markdown files below a folder. Of a client's folder only the rules are entered, even through links."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return
    names = (entry for entry in entries if entry.name in RULE_FILES or entry.name.lower().endswith((".md", ".mdc")))
    yield from filter(Path.is_file, (Path(entry.path) for entry in names))
    for entry in entries:
        if not (is_worth_entering(entry.name) and os.path.isdir(entry)):  # noqa: PTH112  # It never raises.
            continue
        below = Path(entry.path)
        if CLIENT_FOLDERS.isdisjoint(below.relative_to(root).parts):
            if not (entry.is_symlink() or is_repository(below) or (below in ignored and entry.name != "memory-bank")):
                yield from _walk(below, root, ignored, entered)
        elif (real := below.resolve()) not in entered and not root.resolve().is_relative_to(real):
            holds_rules = _IN_RULE_FOLDER.search(f"{below.as_posix()}/rule.md")
            if holds_rules or entry.name in CLIENT_FOLDERS:
                yield from _walk(below, root, ignored, entered | {real})


def is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _ignored_by_git(root: Path) -> frozenset[Path]:
    """Return the ignored files, and the topmost ignored folders. Where git cannot tell, nothing is ignored."""
    listing = ("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
    try:
        names = run_git("-c", "core.fsmonitor=false", "-C", str(root), *listing, timeout=_GIT_SECONDS)
    except (OSError, subprocess.SubprocessError):
        return frozenset()
    return frozenset(root / PurePosixPath(name) for name in os.fsdecode(names).split("\0") if name)


def _instructions_near_the_top(folder: Path) -> list[Path]:
    """An ignored folder can hold a whole build, so only its first two levels are searched."""
    if folder.name in CLIENT_FOLDERS or not is_worth_entering(folder.name):
        return []
    near = sorted([*folder.glob("*.md"), *folder.glob("*/*.md")])
    return [each for each in near if _CLIENT_NAME.fullmatch(each.name)]


def _without_aliases(paths: list[Path]) -> list[Path]:
    """Where CLAUDE.md is a link to AGENTS.md, keep only the real file."""
    by_target = {each.resolve(): each for each in sorted(paths, key=Path.is_symlink, reverse=True)}
    return [each for each in paths if by_target[each.resolve()] == each]
