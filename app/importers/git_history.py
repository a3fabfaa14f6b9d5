"""This module asks git what commits hold. It uses only plumbing, so none of the repository's own programs runs."""

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from muniment.app.git import run_git
from muniment.models.errors import Unavailable

_SECONDS = 30
_USUAL_MAINS = ("main", "master", "trunk")
_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/origin/"
_BLAMED_LINE = re.compile(r"(?ms)^([0-9a-f]{40,}) \d+ \d+.*?^author (.*?)$.*?^author-time (\d+)$.*?^\t(.*?)$")


class Commit(NamedTuple):
    seconds: int
    id: str
    author: str

    @property
    def label(self) -> str:
        return f"commit {self.id[:8]} by {self.author}"


@dataclass(frozen=True)
class GitHistory:
    root: Path

    def main_branch(self) -> str:
        """Return the branch that the remote calls its default, else one of the usual names, else the current one."""
        default = self._answer("symbolic-ref", "--quiet", f"{_REMOTE}HEAD").removeprefix(_REMOTE)
        names = [place + name for name in filter(None, (default, *_USUAL_MAINS)) for place in (_LOCAL, _REMOTE)]
        existing = self._answer("for-each-ref", "--format=%(refname)", *names).split()
        return next((name for name in names if name in existing), None) or self.current_branch()

    def current_branch(self) -> str:
        """Return the branch's full name, which is empty during a rebase or on a detached commit."""
        return self._answer("symbolic-ref", "--quiet", "HEAD")

    def is_on(self, branch: str) -> bool:
        return self.current_branch() == branch.replace(_REMOTE, _LOCAL)

    def commit_of(self, revision: str) -> str:
        """Return the commit's id, or nothing if the revision does not exist."""
        return self._answer("rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}")

    def paths(self, commit: str) -> list[str]:
        return self._fields("ls-tree", "-r", "--name-only", "-z", commit)

    def contents(self, commit: str, paths: Iterable[str]) -> dict[str, bytes]:
        """Return the bytes of those paths that are files in the commit."""
        wanted = [path for path in paths if "\n" not in path] if commit else []
        asked = b"".join(os.fsencode(f"{commit}:{path}\n") for path in wanted)
        answer, at, found = self._run("cat-file", "--batch", feed=asked) if wanted else b"", 0, {}
        for path in wanted:
            start = answer.index(b"\n", at) + 1
            header = re.fullmatch(rb"[0-9a-f]+ (\w+) (\d+)\n", answer[at:start])
            at = start + int(header[2]) + 1 if header else start
            if header and header[1] == b"blob":
                found[path] = answer[start : at - 1]
        return found

    def changed(self, old: str, new: str) -> set[str]:
        return set(self._fields("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))

    def renames(self, old: str, new: str) -> dict[str, str]:
        """Return the new path of each file that moved between two commits."""
        fields = self._fields("diff-tree", "-r", "-z", "--name-status", "--find-renames", "--diff-filter=R", old, new)
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    def ever_deleted(self, commit: str) -> set[str]:
        """Return every path that the commit or one of its ancestors removed."""
        return set(self._fields("log", "-z", "--format=", "--name-only", "--no-renames", "--diff-filter=D", commit))

    def last_change(self, revisions: str, paths: Sequence[str]) -> Commit | None:
        """Return the newest commit among the revisions that touched any of the paths."""
        shown = self._answer("rev-list", "-1", "--format=%at %H %an", revisions, "--", *paths)
        found = re.search(r"(?m)^(\d+) (\w+) (.*)$", shown)
        return Commit(int(found[1]), found[2], found[3]) if found else None

    def blame(self, commit: str, path: str) -> dict[str, Commit]:
        """Return the commit that wrote each line of a file, by the line's trimmed text."""
        shown = self._answer("blame", "--line-porcelain", "--no-textconv", "--no-ignore-revs-file", commit, "--", path)
        lines = _BLAMED_LINE.findall(shown + "\n")
        return {text.strip(): Commit(int(seconds), commit_id, author) for commit_id, author, seconds, text in lines}

    def _answer(self, *arguments: str) -> str:
        """Return what git prints, for a question that it answers in the negative by failing."""
        try:
            return self._run(*arguments).decode(errors="replace").strip()
        except Unavailable:
            return ""

    def _fields(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._run(*arguments)).split("\0")[:-1]

    def _run(self, *arguments: str, feed: bytes = b"") -> bytes:
        settings = ("--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
        try:
            return run_git(*settings, "-C", str(self.root), *arguments, feed=feed, timeout=_SECONDS)
        except (OSError, subprocess.SubprocessError):
            raise Unavailable(f"Git could not read {self.root}.", "Check that `git status` works there.") from None
