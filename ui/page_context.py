"""A page asks the window for things only through its context: work off the GUI thread, messages and navigation."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeAlias, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.review.undo import undo
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import MunimentError, Refused
from muniment.models.instants import Instant
from muniment.models.ledger.events import Heads
from muniment.models.progress import Progress
from muniment.ui.effects import briefly, need_a_list
from muniment.ui.lock import Lock
from muniment.ui.memory.naming import in_words
from muniment.ui.places import Place
from muniment.ui.preferences import Preferences
from muniment.ui.queues import Queues
from muniment.ui.runner import Cancelled, Runner, Task
from muniment.ui.shell.crash import report_bug
from muniment.ui.widgets.dialog import inform, show_failure
from muniment.ui.words import counted, tr

T = TypeVar("T")
Failed: TypeAlias = Callable[[Exception], object] | None

_POLL_MILLISECONDS = 700


class PageContext(QObject):
    """Work runs on another thread, so it must touch no widget; `done` and `failed` run on the GUI thread."""

    changed = Signal()
    """The ledger moved, in this process or another, or something was written beside it."""
    scope_changed = Signal()
    said = Signal(str, bool)
    """It carries a line for the status bar, and whether to offer Undo beside it."""
    going = Signal(Place, str)
    restore_asked = Signal(str)
    """The person wants a backup in place of this workspace. It carries the backup's path, if one is chosen."""
    restored = Signal(object)
    """It carries the ids of the memories that an undo put back."""

    def __init__(self, window: QWidget, workspace: Workspace, preferences: Preferences) -> None:
        super().__init__(window)
        self.window = window
        self.workspace = workspace
        self.preferences = preferences
        self.reads, self.writes, self.long_reads = (Runner(name, self) for name in ("reads", "writes", "long reads"))
        self.lock = Lock(window, workspace, self.writes, preferences)
        self.queues = Queues(workspace, self)
        self.is_sample = False
        """The workspace will be thrown away, so nothing outside it may be made to depend on it."""
        self.scope: str | None = None
        """This is the project chosen in the sidebar, if any. The empty scope is "Everywhere"."""
        self._decisions: list[tuple[str, str]] = []
        self._heads: Heads | None = None
        self._poller = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poller.timeout.connect(self._poll_if_idle)
        self._poller.start()
        self.changed.connect(self.queues.reload_soon)
        self.queues.failed.connect(self.fail)

    @property
    def runners(self) -> tuple[Runner, ...]:
        return self.writes, self.reads, self.long_reads, self.queues.runner

    @property
    def in_team(self) -> bool:
        """Until the workspace has a mirror, whatever is only for teams stays out of the way."""
        return self.queues.in_team

    def read(
        self,
        work: Callable[[Workspace], T],
        done: Callable[[T], object],
        *,
        latest: Hashable | None = None,
        failed: Failed = None,
        long: bool = False,
    ) -> None:
        """Of the reads that share a `latest`, only the newest is answered. A `long` one holds up no quick one."""
        runner = self.long_reads if long else self.reads
        runner.start(Task(lambda _: work(self.workspace), done, partial(self._read_failed, failed)), latest)

    def write(
        self,
        work: Callable[[Workspace, Progress], T],
        done: Callable[[T], object] | None = None,
        *,
        failed: Failed = None,
    ) -> None:
        """Run work that needs no passphrase. If it is slow, the status bar shows its progress and offers Cancel."""
        self._write(partial(work, self.workspace), done, failed)

    def decide(
        self,
        work: Callable[[Reviewer, Progress], T],
        done: Callable[[T], object] | None = None,
        *,
        failed: Failed = None,
        started: Callable[[], object] = lambda: None,
    ) -> None:
        """Run an action with the reviewer's key, and ask for the passphrase first if the key is locked.

        This is the only way from a key press to a decision. `started` is called once the key is at hand, so that a
        page can move on before the write ends. If the person cancels the prompt, `failed` gets `Cancelled`.
        """

        def start(reviewer: Reviewer) -> None:
            started()
            self._write(partial(work, reviewer), done, failed)

        self.lock.with_key(start, lambda: (failed or self.fail)(Cancelled()))

    def report(self, outcome: Outcome, message: str) -> None:
        """Say what a decision did, offer to undo it, and name each item that it skipped."""
        if outcome.awaiting_second:
            waiting = "You approved {n} memory. It is served", "You approved {n} memories. They are served"
            message = counted(*waiting, len(outcome.awaiting_second)) + tr(" once a second reviewer does too.")
        if outcome.decision:
            self._decisions.append((outcome.decision, message))
        said = self._with_effects(message, outcome) if outcome.decision else tr("Nothing changed.")
        self.said.emit(said, bool(outcome.decision))
        if outcome.skipped:
            title = counted("{n} was left as it is", "{n} were left as they are", len(outcome.skipped))
            lines = (each.why if each.where in each.why else f"{each.where}: {each.why}" for each in outcome.skipped)
            show = partial(inform, self.window, title, message if outcome.decision else tr("Nothing changed."))
            self.read(partial(in_words, message="\n\n".join(lines)), show)

    def undo(self) -> None:
        """Withdraw the latest decision reported in this window, once it has been made."""
        if self.writes.tasks:
            self.writes.after(self.undo)
        elif self._decisions:
            self._undo(*self._decisions[-1])
        else:
            self.say(tr("Nothing to undo. Earlier decisions are in History."))

    def say(self, message: str) -> None:
        self.said.emit(message, False)

    def fail(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.say(tr("Cancelled."))
        elif isinstance(error, MunimentError | OSError):
            show_failure(self.window, error)
        else:
            report_bug(error)

    def go(self, place: Place, subject: str = "") -> None:
        """The page there is asked to `reveal` the subject. The library reveals any memory's id."""
        self.going.emit(place, subject)

    def choose_scope(self, scope: str | None) -> None:
        self.scope = scope
        self.scope_changed.emit()

    def now(self) -> Instant:
        return self.workspace.world.clock()

    def poll(self) -> None:
        self.read(Workspace.heads, self._saw, latest=self, failed=lambda error: self.say(str(error)))

    def close(self) -> None:
        """Decisions already made are written. Long work is rolled back."""
        self._poller.stop()
        for runner in (self.reads, self.long_reads):
            runner.cancel()
        for task in self.writes.tasks:
            task.cancelled = task.stage is not None and task.stage[2] > 1
        for runner in self.runners:
            runner.stop()
        self.lock.lock()

    def _poll_if_idle(self) -> None:
        if not self.reads.tasks and not self.writes.tasks:
            self.poll()

    def _write(self, work: Callable[[Progress], T], done: Callable[[T], object] | None, failed: Failed) -> None:
        def naming_memories(progress: Progress) -> T:
            try:
                return work(progress)
            except Refused as error:
                error.cause, error.remedy = (in_words(self.workspace, each) for each in (error.cause, error.remedy))
                raise

        self.writes.start(Task(naming_memories, done, partial(self._write_failed, failed)))
        self.writes.start(Task(lambda _: self.workspace.heads(), self._wrote, lambda _: None), latest=self)

    def _wrote(self, heads: Heads) -> None:
        self._heads = heads
        self.changed.emit()

    def _saw(self, heads: Heads) -> None:
        before, self._heads = self._heads, heads
        if before not in (None, heads):
            self.changed.emit()

    def _read_failed(self, failed: Failed, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            (failed or self.fail)(error)

    def _write_failed(self, failed: Failed, error: Exception) -> None:
        """The person is told even if they have closed the dialog that began it."""
        (failed if failed and isValid(getattr(failed, "__self__", None)) else self.fail)(error)

    def _with_effects(self, message: str, outcome: Outcome) -> str:
        """Put what else a decision did before its message. If it ended several must-keep memories, list them."""
        if need_a_list(outcome.effects):
            inform(self.window, tr("What else this did"), message, "\n\n".join(map(str, outcome.effects)))
        return " ".join([*briefly(outcome.effects), message])

    def _undo(self, decision: str, message: str) -> None:
        def done(outcome: Outcome) -> None:
            self._decisions.remove((decision, message))
            self.say(self._with_effects(tr("Undone: {what}").format(what=message), outcome))
            self.restored.emit(outcome.changed)

        def failed(error: Exception) -> None:
            if isinstance(error, Refused):  # After any other failure it may work next time, so it stays.
                self._decisions.remove((decision, message))
            self.fail(error)

        self.decide(lambda reviewer, progress: undo(reviewer, decision, progress=progress), done, failed=failed)
