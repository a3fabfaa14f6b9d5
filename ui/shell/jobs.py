"""Runs a feature's background job on its schedule."""

from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer

from muniment.models.errors import MunimentError
from muniment.ui.feature import Job
from muniment.ui.page_context import PageContext
from muniment.ui.runner import Task

T = TypeVar("T")

_AFTER_A_CHANGE = 1.5


class Schedule(QObject, Generic[T]):
    """A job never overlaps itself."""

    def __init__(self, job: Job[T], context: PageContext) -> None:
        super().__init__(context)
        self.job = job
        self._context = context
        self._running = False
        self._complaint = ""
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.run)

    def start(self) -> None:
        self._within(self.job.first_after)
        if self.job.on_change:
            self._context.changed.connect(lambda: self._within(_AFTER_A_CHANGE))

    def run(self) -> None:
        if self._running:
            self._within(_AFTER_A_CHANGE)
            return
        self._running = True
        self._context.chores.start(Task(partial(self.job.work, self._context.workspace), self._done, self._failed))

    def _done(self, result: T) -> None:
        self._ended("")
        if self.job.done:
            self.job.done(self._context, result)

    def _failed(self, error: Exception) -> None:
        is_new = str(error) != self._complaint
        self._ended(str(error))
        if is_new and isinstance(error, MunimentError | OSError):
            self._context.say(f"{self.job.title}: {error}")
        elif is_new:
            self._context.fail(error)

    def _ended(self, complaint: str) -> None:
        self._running, self._complaint = False, complaint
        self._within(self.job.every)

    def _within(self, seconds: float) -> None:
        if not self._timer.isActive() or self._timer.remainingTime() > seconds * 1000:
            self._timer.start(int(seconds * 1000))
