"""This module finds a folder's git repository from a few small files, since a hook cannot afford to start git."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from muniment.models.scopes import parse_scope

_ORIGIN = re.compile(r'^\s*\[remote "origin"\][^\[]*?^\s*url\s*=\s*"?([^"\r\n]+)', re.MULTILINE)
_URL = re.compile(r"(?:\w+://)?(?:[^/]*@)?([\w.-]{2,})(?::\d+/|[:/])/?(.+)")


@dataclass(frozen=True)
class Repository:
    folder: Path
    """This is the main working tree, whichever worktree was asked about."""
    marks: tuple[str, ...]
    """These identify the repository, surest first. Moving it keeps the first, and a clone shares the last."""
    branch: str


def working_tree(folder: Path) -> Path | None:
    """A repository at the home folder holds dotfiles, and does not make one project of everything below it."""
    folder = folder.resolve()
    top = next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)  # noqa: PTH110
    return None if top == Path.home().resolve() else top


def repository_of(folder: Path) -> Repository | None:
    top = working_tree(folder)
    if top is None:
        return None
    git = top / ".git"
    if git.is_file():
        git = (top / _text(git).removeprefix("gitdir:").strip()).resolve()
    common = (git / _text(git / "commondir")).resolve()
    main = common.parent if common.name.startswith(".") else common
    return Repository(main, (*_creation_mark(common), _origin(common) or str(main)), _branch(git))


def suggested_project(folder: Path) -> str:
    """Return the folder's name, made fit to be a scope."""
    words = re.sub(r"[^\w .@+-]+", "-", folder.name.removesuffix(".git"))
    return parse_scope(words[:60].strip(". -")) or "project"


def _branch(git: Path) -> str:
    """A repository that keeps its refs in a reftable has only a placeholder in HEAD, so there git must be asked."""
    head = _text(git / "HEAD").removeprefix("ref: ")
    if head == "refs/heads/.invalid":
        from subprocess import SubprocessError

        from muniment.app.git import run_git

        try:
            head = run_git(f"--git-dir={git}", "symbolic-ref", "HEAD", timeout=5).decode(errors="replace").strip()
        except (OSError, SubprocessError):
            return ""
    return head.removeprefix("refs/heads/") if head.startswith("refs/heads/") else ""


def _creation_mark(git: Path) -> list[str]:
    """Git writes this file once, when it makes the repository."""
    file = git / "description"
    return [f"{(found := file.stat()).st_ino} {found.st_mtime_ns}"] if file.exists() else []


def _origin(git: Path) -> str:
    """Return the origin's address in one form for SSH and HTTPS, and without any credential."""
    found = _ORIGIN.search(_text(git / "config"))
    url = found[1].strip() if found else ""
    if remote := None if url.startswith((".", "file:")) else _URL.fullmatch(url):
        return f"{remote[1]}/{remote[2].rstrip('/').removesuffix('.git')}".lower()
    return url and str((git.parent / url.removeprefix("file://")).resolve())


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace").strip() if file.is_file() else ""
