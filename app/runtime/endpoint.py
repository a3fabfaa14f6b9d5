"""An endpoint is the service's socket or named pipe, with the lock that makes it its workspace's only one."""

import os
import secrets
import sys
import tempfile
from contextlib import suppress
from multiprocessing.connection import Listener
from pathlib import Path

from filelock import FileLock, Timeout

from muniment.app.keys.files import write_private
from muniment.app.runtime.service_files import Address, ServiceFiles
from muniment.models.errors import Unavailable

_BACKLOG = 128
_LONGEST_FOLDER = 70
"""A socket's whole path must be shorter than 104 bytes."""


class Endpoint:
    """The socket is outside the workspace's folder, whose path may be too long, and which people copy and back up."""

    def __init__(self, files: ServiceFiles) -> None:
        self._files = files
        Path(files.folder).mkdir(mode=0o700, exist_ok=True)
        self._lock = FileLock(files.lock, thread_local=False)
        try:
            self._lock.acquire(timeout=1)
        except Timeout:
            raise Unavailable("The service is running already.", "See `muniment service status`.") from None
        if stale := files.read_address():
            _remove(stale.endpoint)
        name = _new_endpoint()
        try:
            self.listener = Listener(name, backlog=_BACKLOG)
        except OSError:
            _remove(name)
            raise
        if sys.platform != "win32":
            Path(name).chmod(0o600)
        fields = (name, str(os.getpid()), secrets.token_hex(16), secrets.token_hex(16), files.home_id())
        self.address = Address(*fields)
        write_private(Path(files.address), os.fsencode("\0".join(fields)))

    def is_reachable(self) -> bool:
        """Return whether clients can still find this endpoint. Systems clear out their temporary folders."""
        found = self._files.read_address()
        is_ours = found is not None and found.key == self.address.key
        return is_ours and (sys.platform == "win32" or Path(self.address.endpoint).exists())

    def withdraw(self) -> None:
        """Make way for another service. Connections that are open stay open."""
        if (found := self._files.read_address()) and found.key == self.address.key:
            with suppress(OSError):
                Path(self._files.address).unlink()
        _remove(self.address.endpoint)
        with suppress(OSError):
            self._lock.release()


def is_held(files: ServiceFiles) -> bool:
    """Return whether a service holds the lock. It does so even while frozen, and the system lets go when it dies."""
    if not Path(files.folder).exists():
        return False
    try:
        with FileLock(files.lock, timeout=0):
            return False
    except Timeout:
        return True


def _new_endpoint() -> str:
    if sys.platform == "win32":
        return rf"\\.\pipe\muniment-{secrets.token_hex(16)}"
    candidates = (os.environ.get("XDG_RUNTIME_DIR", ""), tempfile.gettempdir())
    usable = (each for each in candidates if len(os.fsencode(each)) <= _LONGEST_FOLDER and os.access(each, os.W_OK))
    return str(Path(tempfile.mkdtemp(prefix="muniment-", dir=next(usable, "/tmp")), "socket"))


def _remove(endpoint: str) -> None:
    socket = Path(endpoint)
    if sys.platform != "win32" and socket.name == "socket" and socket.parent.name.startswith("muniment-"):
        with suppress(OSError):
            socket.unlink(missing_ok=True)
            socket.parent.rmdir()
