"""The window shows what the background jobs report. It runs none of them on its own threads."""

from typing import Any

from pydantic import TypeAdapter
from PySide6.QtCore import QObject, Qt, Signal

from muniment.app.runtime.scheduler import Report, Scheduler, without_repeats
from muniment.ui.feature import Reaction
from muniment.ui.page_context import PageContext
from muniment.ui.words import tr


class JobReports(QObject):
    _heard = Signal(object)

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.reactions: list[Reaction[Any]] = []
        self.hear = without_repeats(self._heard.emit)
        """Takes a report on any thread."""
        self._context = context
        self._scheduler: Scheduler | None = None
        self._heard.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        from muniment.app.runtime.jobs import JOBS

        self._scheduler = Scheduler(JOBS, lambda: self._context.workspace, self.hear)
        self._scheduler.start()

    def stop(self) -> None:
        if self._scheduler:
            self._scheduler.stop()

    def _show(self, report: Report) -> None:
        if report.failure:
            self._context.say(f"{tr(report.job)}: {report.failure}")
            return
        for reaction in self.reactions:
            if reaction.job == report.job:
                reaction.show(self._context, TypeAdapter(reaction.result).validate_json(report.result))
