"""This module reaches the resident service, and starts it. Whenever that fails, the caller does the work itself.

A conversation opens with a greeting, in which the client shows the address's key and names its installation, and the
service answers with the address's proof. The client then sends one request, and the rest depends on its kind.
"""

import marshal
import os
import sys
import time

from muniment.app.runtime.channel import Channel, dial
from muniment.app.runtime.service_files import ServiceFiles

PROTOCOL = 1
QUIET = 1.0
"""After this many seconds without an answer, a client asks whether the service is still alive."""

START_TIMEOUT = 5.0
_GREETING_TIMEOUT = 2.0
_RETRY_AFTER = 60.0
"""A service that did not start, or did not answer, is left alone for this many seconds."""


class NotAnswering(OSError):
    """A service is there, but it is frozen or belongs to a newer installation."""


def installation() -> tuple[str, int]:
    """Return where this program is installed, and when."""
    file = sys.executable if getattr(sys, "frozen", False) else __file__
    return f"{PROTOCOL} {os.path.realpath(file)}", os.stat(file).st_mtime_ns


def own_command(*arguments: str) -> list[str]:
    """Return the command that runs this installation with these arguments."""
    module = [] if getattr(sys, "frozen", False) else ["-Pm", "muniment.app.cli.main"]
    return [sys.executable, *module, *arguments]


def connect(files: ServiceFiles, *, wait: bool) -> Channel | None:
    """Return a channel to the service. If none runs, start one, and return None unless told to wait for it."""
    if not files.is_wanted():
        return None
    deadline = time.monotonic() + START_TIMEOUT
    started = False
    while not START_TIMEOUT <= (files.unready_for() or 0) < _RETRY_AFTER:
        try:
            if channel := greet(files):
                return channel
            started = started or _start(files)
        except OSError:
            return None
        if not wait or time.monotonic() > deadline:
            return None
        time.sleep(0.02)
    return None


def greet(files: ServiceFiles) -> Channel | None:
    """Return a channel to the running service, or None if there is none. Raise OSError if it cannot be used."""
    if (address := files.read_address()) is None:
        return None
    try:
        channel = dial(address.endpoint)
    except (FileNotFoundError, ConnectionError):
        return None
    try:
        place, installed_at = installation()
        channel.send_bytes(b"\0".join((address.key, os.fsencode(place), b"%d" % installed_at)))
        if not channel.poll(_GREETING_TIMEOUT):
            files.mark_unready(START_TIMEOUT)
        elif channel.recv_bytes() == address.proof:
            return channel
    except (EOFError, OSError):
        channel.close()
        return None
    channel.close()
    raise NotAnswering


def is_answering(files: ServiceFiles) -> bool:
    try:
        channel = greet(files)
    except OSError:
        return False
    if channel:
        channel.close()
    return channel is not None


def send_request(channel: Channel, kind: str, **details: object) -> None:
    """Send a request with this process's own folder and environment."""
    channel.send_bytes(marshal.dumps((kind, _working_folder(), dict(os.environ), details)))


def await_answer(files: ServiceFiles, channel: Channel, timeout: float) -> bytes:
    """Wait for the next message for as long as the service shows that it is alive, up to the timeout."""
    deadline = time.monotonic() + timeout
    while not channel.poll(QUIET):
        if time.monotonic() > deadline or not (is_answering(files) or channel.poll(0)):
            raise NotAnswering
    return channel.recv_bytes()


def _working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return os.sep


def _start(files: ServiceFiles) -> bool:
    """Start a service that is no child of this process and holds none of its files, unless another client is at it."""
    if (files.unready_for() or 0) >= _RETRY_AFTER:
        files.mark_ready()
    if not files.mark_unready():
        if files.unready_for() is None and not os.access(files.folder, os.W_OK):
            raise PermissionError(files.folder)
        return False
    if is_answering(files):  # Another client's service became ready, and removed that client's mark, just now.
        files.mark_ready()
        return False
    import subprocess

    command = own_command("service", "run")
    started = subprocess.Popen(
        command if os.name == "nt" else ["/bin/sh", "-c", '"$@" &', "sh", *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"MUNIMENT_HOME": files.home, "PYINSTALLER_RESET_ENVIRONMENT": "1"},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    if os.name != "nt":
        started.wait()
    return True
