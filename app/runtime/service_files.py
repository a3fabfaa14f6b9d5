"""Clients find the resident service through these files in the workspace's folder.

A hook imports this module at every prompt, so it imports nothing that a bare interpreter has not loaded already.
"""

import os
import time

SWITCH = "MUNIMENT_SERVICE"
"""Set to `off`, this variable keeps one process from using the service."""


class Address:
    """An address says where a service listens. The client must show the key, and the service the proof."""

    def __init__(self, endpoint: str, pid: str, key: str, proof: str, home_id: str) -> None:
        self.endpoint = endpoint
        self.pid = int(pid)
        self.key = key.encode()
        self.proof = proof.encode()
        self.home_id = home_id


class ServiceFiles:
    def __init__(self, home: str | os.PathLike[str]) -> None:
        self.home = os.path.abspath(home)
        self.folder = os.path.join(self.home, "service")
        self.address = os.path.join(self.folder, "address")
        self.lock = os.path.join(self.folder, "lock")
        self.off = os.path.join(self.folder, "off")
        self.unready = os.path.join(self.folder, "unready")
        """It exists from when a service was started, or was found silent, until a service is seen to work."""

    def is_wanted(self) -> bool:
        """Return whether there is a workspace of this user's own, and the service is not turned off."""
        if os.environ.get(SWITCH) == "off" or os.path.exists(self.off):
            return False
        try:
            owner = os.stat(os.path.join(self.home, "workspace.json")).st_uid
        except OSError:
            return False
        return os.name == "nt" or owner == os.geteuid()

    def home_id(self) -> str:
        """Identify the folder itself, since a copy of it holds the address of the original's service."""
        found = os.stat(self.home)
        return f"{found.st_dev}:{found.st_ino}"

    def read_address(self) -> Address | None:
        try:
            with open(self.address, "rb") as file:
                address = Address(*os.fsdecode(file.read()).split("\0"))
            return address if address.home_id == self.home_id() else None
        except (OSError, TypeError, ValueError):
            return None

    def unready_for(self) -> float | None:
        """Return for how many seconds no service has been ready, or None if nothing is known against one."""
        try:
            return abs(time.time() - os.stat(self.unready).st_mtime)
        except OSError:
            return None

    def mark_unready(self, seconds_ago: float = 0) -> bool:
        """Return whether this call made the mark, which is true for only one of several that race."""
        try:
            if not os.path.isdir(self.folder):
                os.mkdir(self.folder, 0o700)
            os.close(os.open(self.unready, os.O_CREAT | os.O_EXCL, 0o600))
            if seconds_ago:
                os.utime(self.unready, (time.time() - seconds_ago,) * 2)
        except OSError:
            return False
        return True

    def mark_ready(self) -> None:
        try:
            os.unlink(self.unready)
        except OSError:
            pass


def default_home() -> str:
    """Return the folder of `Home.default()`, and import that only if the environment does not name it."""
    if chosen := os.environ.get("MUNIMENT_HOME"):
        return os.path.expanduser(chosen)
    from muniment.app.keys.home import Home

    return str(Home.usual().path)
