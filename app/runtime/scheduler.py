"""The scheduler runs background jobs, in the resident service or in a process that has to do without it."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from pydantic_core import to_json

from muniment.app.actions.workspace import Workspace
from muniment.app.runtime.pace import tick_after
from muniment.models.errors import MunimentError
from muniment.models.progress import Progress, silent
from muniment.models.value import Value

_TICK = 1.0
_SETTLING = 0.05
"""An agent's calls come in bursts, so paused jobs wait this many seconds for the next one."""
_LAST_ROUND = 8.0
_LONGEST_PAUSE = 2.0


@dataclass(frozen=True)
class Job:
    """A job is done again and again. It must be cheap when there is nothing to do, and safe in two processes."""

    name: str
    work: Callable[[Workspace, Progress], object]
    """It returns something false when it has nothing to report, and otherwise a value that converts to JSON."""
    every: float
    """This many seconds pass from the end of one run to the start of the next."""
    first_after: float = 0
    on_change: bool = False
    """The job also runs soon after memory changes, and again for as long as it has something to report."""
    essential: bool = False
    """Agents depend on the job, so it also runs in their own processes, and once more before a process ends."""


class Report(Value):
    """A report gives the outcome of one run of a job."""

    job: str
    result: str = ""
    """This is the result as JSON, or nothing if the job had nothing to report."""
    failure: str = ""


Listener = Callable[[Report], object]


def run_job(job: Job, workspace: Callable[[], Workspace], progress: Progress = silent) -> Report:
    """Run a job once. An unexpected error is reported by its type alone, since its message could quote a memory."""
    try:
        result = job.work(workspace(), progress)
        return Report(job=job.name, result=to_json(result, by_alias=True).decode() if result else "")
    except (MunimentError, OSError) as error:
        return Report(job=job.name, failure=str(error))
    except Exception as error:
        return Report(job=job.name, failure=f"This is a bug in Muniment ({type(error).__name__}). Please report it.")


def without_repeats(listener: Listener) -> Listener:
    """Pass a report on only if it differs from the job's previous one, so that a lasting failure is told once."""
    previous: dict[str, Report] = {}

    def hear(report: Report) -> None:
        is_new, previous[report.job] = report != previous.get(report.job), report
        if is_new and (report.result or report.failure):
            listener(report)

    return hear


class _Stopped(MunimentError):
    """A job's progress callback raises this to end the job."""


class Scheduler:
    """Each run has its own thread, so a slow mirror or a long audit delays no other job. No job overlaps itself."""

    def __init__(self, jobs: Sequence[Job], workspace: Callable[[], Workspace], listener: Listener) -> None:
        self._jobs = jobs
        self._workspace = workspace
        self._listener = listener
        self._due = {job.name: time.monotonic() + job.first_after for job in jobs}
        self._runs: dict[str, threading.Thread] = {}
        self._snapshot: object = None
        self._stopping = threading.Event()
        self._calls = 0
        self._last_active = self._last_call = time.monotonic()
        self._calls_changed = threading.Condition()
        self._ticker = threading.Thread(target=self._tick_until_stopped, name="scheduler", daemon=True)

    def start(self) -> None:
        self._ticker.start()

    def abandon(self) -> None:
        """Start no more jobs, and wait for none."""
        with self._calls_changed:
            self._stopping.set()
            self._calls_changed.notify_all()

    def stop(self) -> None:
        """End the running jobs. The last round keeps an agent's final proposals from waiting for the next process."""
        if self._stopping.is_set():
            return
        self.abandon()
        ending = threading.Thread(target=self._finish, daemon=True)
        ending.start()
        ending.join(_LAST_ROUND)

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Pause the jobs that are not essential while the block answers an agent, since all share one interpreter."""
        with self._calls_changed:
            self._calls += 1
        try:
            yield
        finally:
            with self._calls_changed:
                self._calls -= 1
                self._last_active = self._last_call = time.monotonic()
                self._calls_changed.notify_all()

    def _tick_until_stopped(self) -> None:
        while self._await_tick():
            if changed := self._memory_changed():
                self._last_active = time.monotonic()
            for job in self._jobs:
                if changed and job.on_change:
                    self._due[job.name] = 0
                run = self._runs.get(job.name)
                if self._due[job.name] <= time.monotonic() and not (run and run.is_alive()):
                    self._due[job.name] = float("inf")
                    self._runs[job.name] = run = threading.Thread(target=self._run, args=(job,), daemon=True)
                    run.start()

    def _await_tick(self) -> bool:
        """Return false if the scheduler is stopping. A call cuts a slow tick short."""
        if not self._stopping.wait(_TICK):
            active = self._last_active
            with self._calls_changed:
                self._calls_changed.wait_for(
                    lambda: self._last_active != active or self._stopping.is_set(), tick_after(active, _TICK) - _TICK
                )
        return not self._stopping.is_set()

    def _memory_changed(self) -> bool:
        before = self._snapshot
        with suppress(MunimentError, OSError), self._workspace().reading() as view:  # The jobs report the failure.
            self._snapshot = view.ledger.snapshot()
        return before not in (None, self._snapshot)

    def _run(self, job: Job) -> None:
        report = run_job(job, self._workspace, silent if job.essential else self._pause)
        rest = job.every
        if job.on_change and report.result:
            rest, self._last_active = 0, time.monotonic()
        self._due[job.name] = min(self._due[job.name], time.monotonic() + rest)
        if not self._stopping.is_set():
            self._listener(report)

    def _pause(self, stage: str, done: int, total: int) -> None:
        deadline = time.monotonic() + _LONGEST_PAUSE
        while (now := time.monotonic()) < deadline and (self._calls or now < self._last_call + _SETTLING):
            time.sleep(_SETTLING)
        if self._stopping.is_set():
            raise _Stopped("The job was stopped.", "It will run again.")

    def _finish(self) -> None:
        if self._ticker.is_alive():
            self._ticker.join()
        for run in self._runs.values():
            run.join()
        for job in self._jobs:
            if job.essential:
                self._listener(run_job(job, self._workspace))


@contextmanager
def running(
    jobs: Sequence[Job], workspace: Callable[[], Workspace], complain: Callable[[str], object]
) -> Iterator[Scheduler]:
    """Run jobs in this process for as long as the block lasts, and complain once of each failure."""
    listener = without_repeats(lambda report: report.failure and complain(f"{report.job}: {report.failure}"))
    scheduler = Scheduler(jobs, workspace, listener)
    scheduler.start()
    try:
        yield scheduler
    finally:
        scheduler.stop()
