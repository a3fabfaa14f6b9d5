"""This module asks git about a working tree. It takes only names and hashes, since commit messages are unreviewed."""

import subprocess
from pathlib import Path

import orjson

from muniment.app.git import run_git
from muniment.app.governance.screening import screen
from muniment.models.fields import MAX_NAME
from muniment.models.packets.packet import ChangedFile, Observed

_FILES = 40
_COMMITS = 3
_SECONDS = 3
_HOW = {"U": "conflicted", "?": "untracked", "D": "deleted", "A": "added"}


def observe(folder: Path) -> Observed | None:
    """Return None outside a repository, without git, or if git is too slow for an agent to wait on."""
    status = _git(folder, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules", "--untracked-files=all")
    if status is None:
        return None
    changes = status.split("\0")[:-1]
    return Observed(
        branch=_plain((_git(folder, "branch", "--show-current") or "").strip()),
        commits=tuple((_git(folder, "rev-list", f"--max-count={_COMMITS}", "--abbrev-commit", "HEAD") or "").split()),
        files=tuple(ChangedFile(how=_how(change[:2]), path=_plain(change[3:])) for change in changes[:_FILES]),
        changed=len(changes),
    )


def files_in(folder: Path) -> list[str] | None:
    """Return the paths that git does not ignore, from the repository's root. It is None wherever `observe` is."""
    listing = _git(folder, "ls-files", "--cached", "--others", "--exclude-standard", "-z")
    return None if listing is None else listing.split("\0")[:-1]


def _git(folder: Path, *arguments: str) -> str | None:
    quietly = ("--no-optional-locks", "-c", "core.fsmonitor=false")
    try:
        return run_git(*quietly, "-C", str(folder), *arguments, timeout=_SECONDS).decode(errors="replace")
    except (OSError, subprocess.SubprocessError):
        return None


def _how(marks: str) -> str:
    return next((word for mark, word in _HOW.items() if mark in marks), "modified")


def _plain(name: str) -> str:
    """Anyone can name a file, so a name that could read as a sentence is quoted, and none can start a line."""
    safe = screen(name)[0][:MAX_NAME]
    return orjson.dumps(safe).decode() if any(character.isspace() for character in safe) else safe
