"""This module keeps the background jobs going for the window, and hears their reports."""

import threading
from contextlib import closing, suppress

from muniment.app.actions.workspace import Workspace
from muniment.app.runtime.channel import Channel
from muniment.app.runtime.client import connect, is_answering, send_request
from muniment.app.runtime.scheduler import Listener, Report, Scheduler
from muniment.app.runtime.service_files import ServiceFiles

_CHECK_EVERY = 20
_RECONNECT_AFTER = 1


class JobFollower:
    """The jobs run in the service. Whenever that cannot be reached, they run in this process."""

    def __init__(self, workspace: Workspace, listener: Listener, *, use_service: bool = True) -> None:
        self._workspace = workspace
        self._listener = listener
        self._files = ServiceFiles(workspace.home.path) if use_service else None
        self._channel: Channel | None = None
        self._own: Scheduler | None = None
        self._stopping = threading.Event()
        threading.Thread(target=self._follow, name="job reports", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        if channel := self._channel:
            with suppress(OSError):
                channel.send_bytes(b"")
        if self._own:
            self._own.stop()

    def _follow(self) -> None:
        while not self._stopping.is_set():
            if self._files and (channel := connect(self._files, wait=True)):
                if self._own:
                    self._own.abandon()
                self._own, self._channel = None, channel
                with closing(channel), suppress(EOFError, OSError):
                    self._hear(self._files, channel)
                self._stopping.wait(_RECONNECT_AFTER)
            else:
                self._run_own_jobs()
                self._stopping.wait(_CHECK_EVERY)

    def _hear(self, files: ServiceFiles, channel: Channel) -> None:
        send_request(channel, "follow")
        while not self._stopping.is_set():
            if channel.poll(_CHECK_EVERY):
                self._listener(Report.model_validate_json(channel.recv_bytes()))
            elif not is_answering(files):
                return

    def _run_own_jobs(self) -> None:
        from muniment.app.runtime.jobs import JOBS

        if self._own is None and not self._stopping.is_set():
            self._own = Scheduler(JOBS, lambda: self._workspace, self._listener)
            self._own.start()
