"""This module says which version of a tracked file counts.

On the main branch it is the working tree. On any other branch it is the main branch's last commit, so that switching
branches changes nothing, and a branch's commits count once they are merged.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from muniment.app.actions.tracking.folders import files_on_disk
from muniment.app.importers.git_history import GitHistory
from muniment.app.ledger.encoding import digest
from muniment.app.store.memories.tracked import Tracked

_CONFLICT_MARKERS = re.compile(rb"(?ms)^<{7} .*?^={7}\r?$.*?^>{7} ")


@dataclass(frozen=True)
class Versions:
    """Each mapping holds files' bytes by their paths from the folder."""

    on_disk: dict[str, bytes]
    at_head: dict[str, bytes]
    at_main: dict[str, bytes]
    on_main: bool
    main_commit: str

    @classmethod
    def of(cls, tracked: Tracked, followed_before: Iterable[str]) -> Self:
        on_disk, history = files_on_disk(tracked), GitHistory(tracked.root)
        main = history.commit_of(tracked.main) if tracked.main else ""
        paths = dict.fromkeys([*on_disk, *followed_before])
        # For a link, git holds only the name of its target.
        versioned = [path for path in paths if not (tracked.root / path).is_symlink()]
        at_main = history.contents(main, versioned)
        if not main or history.is_on(tracked.main):
            return cls(on_disk, at_main, at_main, on_main=True, main_commit=main)
        return cls(on_disk, history.contents("HEAD", versioned), at_main, on_main=False, main_commit=main)

    @property
    def followed(self) -> dict[str, bytes]:
        """A file that git does not hold, such as CLAUDE.local.md, is the same on every branch."""
        if self.on_main:
            return self.on_disk
        return {path: data for path, data in self.on_disk.items() if path not in self.at_head} | self.at_main

    @property
    def in_conflict(self) -> list[str]:
        """Return the files that an unfinished merge has left with both sides in them."""
        return [path for path in differing(self.on_disk, self.at_head) if _CONFLICT_MARKERS.search(self.on_disk[path])]

    @property
    def digest(self) -> str:
        versions = (self.followed, self.on_disk, self.at_main)
        return digest(repr([{path: digest(data) for path, data in each.items()} for each in versions]).encode())


def differing(files: dict[str, bytes], others: dict[str, bytes]) -> dict[str, bytes]:
    """Return those of the files that are not the same among the others."""
    return {path: data for path, data in files.items() if others.get(path) != data}
