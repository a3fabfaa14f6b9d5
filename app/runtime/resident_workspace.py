"""The resident service holds its workspace open, with its caches, its models and its background jobs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from muniment.app.actions.analysis.meaning import working_embedder
from muniment.app.actions.packets.checking_ahead import check_ahead
from muniment.app.actions.safety.erasure import unscrubbed
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.app.runtime.jobs import JOBS
from muniment.app.runtime.lazy_workspace import LazyWorkspace
from muniment.app.runtime.scheduler import Job, Listener, Report, Scheduler
from muniment.app.store.safety.inspection import erased_ids
from muniment.models.errors import NoKeyring
from muniment.models.progress import Progress

T = TypeVar("T")


class ResidentWorkspace(LazyWorkspace):
    def __init__(self, home: Home, leave: Callable[[], object], give_up: Callable[[], object]) -> None:
        """`leave` ends the service in good order, and `give_up` ends it at once."""
        super().__init__(home)
        self.has_models = False
        """The embedding model is loaded, so ranking by meaning keeps nobody waiting."""
        self._leave, self._give_up = leave, give_up
        self._erased: set[str] | None = None
        self._reports: dict[str, Report] = {}
        self._listeners: list[Listener] = []
        self._reporting = threading.Lock()
        own_jobs = (
            Job("Checking ahead", check_ahead, every=3),
            Job("Models", self._load_models, every=30),
            Job("Erasures", self._leave_if_erased, every=4),
        )
        self._scheduler = Scheduler((*JOBS, *own_jobs), self.workspace, self._hear)
        self._scheduler.start()

    def workspace(self) -> Workspace:
        """A client may reach a keyring that the service cannot, since each has the environment that it began with."""
        try:
            workspace = super().workspace()
        except NoKeyring:
            self._give_up()
            raise
        if self._erased is None:
            self._erased = _erased(workspace)
        return workspace

    def run(self, action: Callable[[Workspace], T]) -> T:
        with self.answering():
            return super().run(action)

    @contextmanager
    def answering(self) -> Iterator[None]:
        with self._scheduler.answering():
            yield

    def failures(self) -> dict[str, str]:
        with self._reporting:
            return {name: report.failure for name, report in self._reports.items() if report.failure}

    @contextmanager
    def reporting_to(self, listener: Listener) -> Iterator[None]:
        """Pass on the jobs' reports during the block, beginning with the failures that still stand."""
        for name, failure in self.failures().items():
            listener(Report(job=name, failure=failure))
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def close(self) -> None:
        self._scheduler.stop()
        super().close()

    def _hear(self, report: Report) -> None:
        with self._reporting:
            is_news = report.result or report != self._reports.get(report.job)
            self._reports[report.job] = report
            for listener in list(self._listeners) if is_news else ():
                with suppress(OSError):
                    listener(report)

    def _load_models(self, workspace: Workspace, progress: Progress) -> None:
        self.has_models = working_embedder(workspace) is not None

    def _leave_if_erased(self, workspace: Workspace, progress: Progress) -> None:
        """Only the end of the process is sure to take an erased text out of every cache, the libraries' included."""
        if _erased(workspace) != self._erased:
            self._leave()


def _erased(workspace: Workspace) -> set[str]:
    with workspace.reading() as view:
        return set(erased_ids(view.db)) - set(unscrubbed(view))
