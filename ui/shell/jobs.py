"""The window shows what the background jobs report. It runs none of them on its own threads."""

from typing import Any

from pydantic import TypeAdapter
from PySide6.QtCore import QObject, Qt, Signal

from muniment.app.runtime.following import JobFollower
from muniment.app.runtime.scheduler import Report, without_repeats
from muniment.ui.feature import Reaction
from muniment.ui.page_context import PageContext
from muniment.ui.words import tr


class JobReports(QObject):
    _heard = Signal(object)

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.reactions: list[Reaction[Any]] = []
        self.hear = without_repeats(self._heard.emit)
        """It takes a report on any thread."""
        self._context = context
        self._follower: JobFollower | None = None
        self._heard.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        """A sample is thrown away with its window, so it gets no service."""
        self._follower = JobFollower(self._context.workspace, self.hear, use_service=not self._context.is_sample)

    def stop(self) -> None:
        if self._follower:
            self._follower.stop()

    def _show(self, report: Report) -> None:
        if report.failure:
            self._context.say(f"{tr(report.job)}: {report.failure}")
            return
        for reaction in self.reactions:
            if reaction.job == report.job:
                reaction.show(self._context, TypeAdapter(reaction.result).validate_json(report.result))
