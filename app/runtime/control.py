"""These functions report on the resident service, stop it, and turn it off."""

import os
import signal
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

import orjson

from muniment.app.keys.home import Home
from muniment.app.runtime.client import START_TIMEOUT, await_answer, greet, send_request
from muniment.app.runtime.endpoint import is_held
from muniment.app.runtime.service_files import ServiceFiles
from muniment.models.value import Value

_STOP_TIMEOUT = 15


class ServiceStatus(Value):
    running: bool = False
    pid: int | None = None
    enabled: bool = True
    answering: bool = False
    sessions: int = 0
    """It serves this many MCP sessions."""
    failures: Mapping[str, str] = {}
    """These background jobs failed in their latest run, and each has its cause."""


def service_status(home: Home) -> ServiceStatus:
    """Report on the service without starting one."""
    files = ServiceFiles(home.path)
    _await_start(files)
    told: dict[str, object] = {}
    with suppress(EOFError, OSError):
        if channel := greet(files):
            with closing(channel):
                send_request(channel, "status")
                told = {**orjson.loads(await_answer(files, channel, START_TIMEOUT)), "answering": True}
    address = files.read_address() if told or is_held(files) else None
    return ServiceStatus.parse(
        {"running": bool(address), "pid": address and address.pid, "enabled": is_enabled(home), **told}
    )


def stop_service(home: Home) -> None:
    """Return when the service has ended. One that does not answer is killed, which loses nothing."""
    files = ServiceFiles(home.path)
    _await_start(files)
    with suppress(EOFError, OSError):
        if channel := greet(files):
            with closing(channel):
                send_request(channel, "stop")
                if channel.poll(_STOP_TIMEOUT):
                    return
    if is_held(files) and (address := files.read_address()):
        with suppress(ProcessLookupError):
            os.kill(address.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        deadline = time.monotonic() + _STOP_TIMEOUT
        while is_held(files) and time.monotonic() < deadline:
            time.sleep(0.02)
    files.mark_ready()


def is_enabled(home: Home) -> bool:
    return not Path(ServiceFiles(home.path).off).exists()


def set_enabled(home: Home, *, enabled: bool) -> None:
    """Turn the service on or off for this workspace. A running service notices that it is off, and leaves."""
    off = Path(ServiceFiles(home.path).off)
    if enabled:
        off.unlink(missing_ok=True)
    else:
        off.parent.mkdir(mode=0o700, exist_ok=True)
        off.touch()


def _await_start(files: ServiceFiles) -> None:
    while (seconds := files.unready_for()) is not None and seconds < START_TIMEOUT:
        time.sleep(0.02)
