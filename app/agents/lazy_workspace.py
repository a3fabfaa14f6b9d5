"""The workspace of a server that runs for days: opened when first needed, and again if it is replaced."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.models.errors import MunimentError, Unavailable

Chore = Callable[[Workspace], object]
T = TypeVar("T")

PATIENCE = 4.0
"""Seconds to wait for the keyring, or for another writer. Clients give up on a call after 60."""

_MOST_TRIES = 10
_SETTLE = 1.0
_log = logging.getLogger("muniment")


class LazyWorkspace:
    def __init__(self, home: Home, timeout: float = PATIENCE) -> None:
        self._home = home
        self._timeout = timeout
        self._opened: tuple[Workspace, int | None] | None = None

    @property
    def is_open(self) -> bool:
        return self._opened is not None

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

    def _inode(self) -> int | None:
        """A restore puts another file in the database's place."""
        return self._home.database.stat().st_ino if self._home.database.exists() else None


class BackgroundJobs(threading.Thread):
    """What the window would do if it were open, done away from any reply: soon after a call, and at intervals."""

    def __init__(self, lazy_workspace: LazyWorkspace, chores: Sequence[Chore], interval: float | None = None) -> None:
        super().__init__(daemon=True, name="chores")
        self._lazy_workspace = lazy_workspace
        self._chores = chores
        self._interval = interval
        self._wanted = threading.Event()
        self._closing = threading.Event()
        self._complaints: dict[Chore, str] = {}

    def soon(self) -> None:
        self._wanted.set()

    def finish(self) -> None:
        """One last round, so that an agent's final proposals do not wait for the next process."""
        self._closing.set()
        self._wanted.set()
        self.join(2 * PATIENCE)

    def run(self) -> None:
        last = False
        while not last:
            if not self._closing.is_set():
                self._wanted.wait(self._interval)
            last = self._closing.wait(_SETTLE)
            self._wanted.clear()
            for chore in self._chores if self._lazy_workspace.is_open else ():
                self._do(chore)

    def _do(self, chore: Chore) -> None:
        try:
            chore(self._lazy_workspace.workspace())
            self._complaints.pop(chore, None)
        except (MunimentError, OSError) as error:
            if self._complaints.get(chore) != str(error):
                _log.warning("%s", error)
            self._complaints[chore] = str(error)
