"""A runner does work off the GUI thread, and hands each result back on it."""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from muniment.models.progress import Progress


class Cancelled(Exception):
    """The progress callback raises this inside the work, which rolls its transaction back."""


@dataclass(eq=False)
class Task:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[Exception], object]
    cancelled: bool = False
    stage: tuple[str, int, int] | None = None

    def progress(self, stage: str, done: int, total: int) -> None:
        self.check()
        self.stage = stage, done, total

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled


class Runner(QObject):
    """A runner has one thread, so its tasks run in the order given."""

    _finished = Signal(object, object)

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        """The results of these have not been handed back yet. The oldest comes first."""
        self._thread = ThreadPoolExecutor(1, name)
        self._latest: dict[Hashable, Task] = {}
        self._stopped = False
        self._finished.connect(self._hand_back, Qt.ConnectionType.QueuedConnection)

    def start(self, task: Task, latest: Hashable | None = None) -> None:
        """Of the tasks that share a `latest`, only the newest is answered."""
        if self._stopped:
            return
        if latest is not None:
            if overtaken := self._latest.get(latest):
                overtaken.cancelled, overtaken.done = True, None
            self._latest[latest] = task
        self.tasks.append(task)
        self._thread.submit(self._run, task)

    def after(self, then: Callable[[], object]) -> None:
        """Call back once every task started so far has been answered, whatever became of it."""
        self.start(Task(lambda _: None, lambda _: then(), lambda _: then()))

    def cancel(self) -> None:
        for task in self.tasks:
            task.cancelled = True

    def stop(self) -> None:
        """Wait for what was started. No result is handed back afterwards."""
        self._stopped = True
        self._thread.shutdown()

    def _run(self, task: Task) -> None:
        try:
            task.check()
            result = task.work(task.progress)
        except Exception as error:
            self._finished.emit(task, partial(self._answer, task, error, failed=True))
        else:
            self._finished.emit(task, partial(self._answer, task, result, failed=False))

    def _hand_back(self, task: Task, answer: Callable[[], None]) -> None:
        self.tasks.remove(task)
        self._latest = {key: each for key, each in self._latest.items() if each is not task}
        if not self._stopped:
            answer()

    @staticmethod
    def _answer(task: Task, value: Any, *, failed: bool) -> None:
        receiver = task.failed if failed else task.done
        if receiver and isValid(getattr(receiver, "__self__", None)):  # Its dialog may have closed meanwhile.
            receiver(value)
