"""A server runs for days, so it opens its workspace when that is first needed, and again if it is replaced."""

from collections.abc import Callable
from typing import TypeVar

from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.models.errors import Unavailable

T = TypeVar("T")

TIMEOUT = 4.0
"""A call waits this many seconds for the keyring or another writer. Clients give up on a call after 60."""

_MOST_TRIES = 10


class LazyWorkspace:
    def __init__(self, home: Home, timeout: float = TIMEOUT) -> None:
        self._home = home
        self._timeout = timeout
        self._opened: tuple[Workspace, int | None] | None = None

    def workspace(self) -> Workspace:
        """A failure is not remembered, so unlocking the keyring or making the workspace needs no restart.

        There is no lock: calls that arrive together must not queue behind a silent keyring.
        """
        opened, inode = self._opened, self._inode()
        if opened is None or opened[1] != inode:
            opened = self._opened = Workspace.open(self._home, timeout=self._timeout), inode
        return opened[0]

    def run(self, action: Callable[[Workspace], T]) -> T:
        """Keep trying while other writers are getting through; give up promptly on one that holds the lock."""
        workspace = self.workspace()
        seen = None
        for _ in range(_MOST_TRIES - 1):
            try:
                return action(workspace)
            except Unavailable:
                if seen == (seen := workspace.heads()):
                    raise
        return action(workspace)

    def close(self) -> None:
        if self._opened:
            self._opened[0].close()

    def _inode(self) -> int | None:
        """A restore puts another file in the database's place."""
        return self._home.database.stat().st_ino if self._home.database.exists() else None
