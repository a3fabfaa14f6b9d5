"""Watching the resident service from outside."""

import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path

from muniment.app.keys.home import Home
from muniment.app.runtime.client import connect
from muniment.app.runtime.control import service_status
from muniment.app.runtime.service_files import ServiceFiles


def eventually(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


def service_pid(home=None):
    return service_status(home or Home.default()).pid


def start_service(home=None):
    """Start one as a client does, and return its process id."""
    home = home or Home.default()
    eventually(lambda: connect(ServiceFiles(home.path), wait=True)).close()
    return service_pid(home)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        if not has_ended(pid):
            os.kill(pid, signal.SIGCONT)
