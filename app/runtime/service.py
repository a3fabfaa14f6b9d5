"""The resident service is one process for a workspace, which answers its agents and runs its background jobs.

It is only an accelerator, and every client can repeat a request elsewhere. So the service never adapts to a replaced
workspace or program: it leaves, and the next client starts a new one.
"""

import marshal
import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from muniment.app.keys.device import load_marker
from muniment.app.keys.home import Home
from muniment.app.runtime.channel import Channel
from muniment.app.runtime.client import START_TIMEOUT, installation
from muniment.app.runtime.endpoint import Endpoint
from muniment.app.runtime.environment import share_environment
from muniment.app.runtime.pace import tick_after
from muniment.app.runtime.program_files import ProgramFiles
from muniment.app.runtime.service_files import ServiceFiles

if TYPE_CHECKING:
    from muniment.app.runtime.resident_workspace import ResidentWorkspace

IDLE_SECONDS = 600
_TICK = 2.0
_GREETING_TIMEOUT = 10.0


@dataclass(frozen=True)
class Request:
    """It holds what a client asks, with the folder and the environment of the client's own process."""

    folder: Path
    environment: Mapping[str, str]
    details: Mapping[str, Any]
    channel: Channel


Handler = Callable[["Service", Request], None]


class Service:
    """Each connection has a thread. The main thread watches for a reason to leave."""

    def __init__(self, home: Home, handlers: Mapping[str, Handler], idle_seconds: float = IDLE_SECONDS) -> None:
        self._home = home
        self._handlers = {"status": Service._report, "stop": Service._stop, "follow": Service._follow, **handlers}
        self._idle_seconds = idle_seconds
        self._files = ServiceFiles(home.path)
        load_marker(home)
        self._database = home.database.stat().st_ino
        self._program, self._installation = ProgramFiles(), installation()
        self._endpoint = Endpoint(self._files)
        self._resident: ResidentWorkspace | None = None
        self._loading = threading.Lock()
        self._clients: dict[Channel, str] = {}
        self._last_used = time.monotonic()
        self._leaving = threading.Event()
        self._withdrawing = threading.Lock()
        self._finishes_jobs = True

    def run(self) -> None:
        """Serve until there is a reason to leave. The process must then end, which closes the open connections."""
        share_environment(os.environ.copy(), Path.cwd(), replace=True)
        os.chdir(self._home.path.anchor)
        threading.Thread(target=self._accept, daemon=True).start()
        self._files.mark_ready()
        try:
            while not self._leaving.wait(tick_after(self._last_used, _TICK)):
                self._watch()
        finally:
            self.leave()
            if self._resident and self._finishes_jobs:
                self._resident.close()

    def resident(self) -> "ResidentWorkspace":
        """Return the workspace with its jobs. It is imported on first use, so that no handshake waits for it."""
        with self._loading:
            if self._resident is None:
                from muniment.app.runtime.resident_workspace import ResidentWorkspace

                self._resident = ResidentWorkspace(self._home, leave=self.leave, give_up=self._give_up)
            return self._resident

    def leave(self, *, finish_jobs: bool = True) -> None:
        with self._withdrawing:
            if not self._leaving.is_set():
                self._finishes_jobs = finish_jobs
                self._endpoint.withdraw()
                self._leaving.set()

    def _give_up(self) -> None:
        """End at once, and keep clients from starting another service for a while. They may succeed on their own."""
        self._files.mark_unready(START_TIMEOUT)
        self._endpoint.withdraw()
        os._exit(1)

    def _watch(self) -> None:
        if self._is_replaced():
            self.leave(finish_jobs=False)
        elif not self._endpoint.is_reachable() or Path(self._files.off).exists() or self._is_idle():
            self.leave()
        else:
            self._files.mark_ready()
            self.resident()

    def _is_idle(self) -> bool:
        return not self._clients and time.monotonic() - self._last_used > self._idle_seconds

    def _is_replaced(self) -> bool:
        try:
            return self._home.database.stat().st_ino != self._database or self._program.have_changed()
        except OSError:
            return True

    def _accept(self) -> None:
        while True:
            try:
                channel = self._endpoint.listener.accept()
            except OSError:  # The process may be out of file descriptors until a session ends.
                time.sleep(0.1)
            else:
                threading.Thread(target=self._converse, args=(channel,), daemon=True).start()

    def _converse(self, channel: Channel) -> None:
        with closing(channel), suppress(EOFError, OSError):
            if self._admits(channel):
                kind, folder, environment, details = marshal.loads(channel.recv_bytes())
                share_environment(environment, Path(folder), replace=kind == "follow")
                with self._serving(channel, kind):
                    self._handlers[kind](self, Request(Path(folder), environment, details, channel))

    def _admits(self, channel: Channel) -> bool:
        """Answer a greeting. Of two installations that share a workspace, the later one gets the service."""
        key, *theirs = (channel.recv_bytes() if channel.poll(_GREETING_TIMEOUT) else b"").split(b"\0")
        if not secrets.compare_digest(key, self._endpoint.address.key):
            return False
        place, installed_at = os.fsdecode(theirs[0]), int(theirs[1])
        is_another = place != self._installation[0]
        if self._is_replaced() or (is_another and installed_at > self._installation[1]):
            self.leave(finish_jobs=False)
            return False
        channel.send_bytes(b"" if is_another else self._endpoint.address.proof)
        return not is_another

    @contextmanager
    def _serving(self, channel: Channel, kind: str) -> Iterator[None]:
        self._clients[channel] = kind
        try:
            yield
        finally:
            if kind != "status":
                self._last_used = time.monotonic()
            del self._clients[channel]

    def _report(self, request: Request) -> None:
        sessions = list(self._clients.values()).count("mcp")
        failures = self._resident.failures() if self._resident else {}
        request.channel.send_bytes(orjson.dumps({"sessions": sessions, "failures": failures}))

    def _stop(self, request: Request) -> None:
        """Keep the connection open, so that its end tells the client that the process has ended."""
        self.leave()
        request.channel.recv_bytes()

    def _follow(self, request: Request) -> None:
        with self.resident().reporting_to(lambda report: request.channel.send_bytes(report.model_dump_json().encode())):
            request.channel.recv_bytes()
