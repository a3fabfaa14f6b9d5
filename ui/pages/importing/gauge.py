"""A gauge shows progress inside a dialog, since the dialog blocks the status bar and its Cancel button."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from muniment.models.progress import Progress
from muniment.ui.runner import Task
from muniment.ui.widgets.layout import row
from muniment.ui.widgets.text import label
from muniment.ui.words import tr

_REDRAW_MILLISECONDS = 100


class Gauge(QWidget):
    """It follows one piece of work at a time: starting another cancels the last."""

    def __init__(self) -> None:
        super().__init__()
        self._task: Task | None = None
        self._stage, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self._timer = QTimer(self, interval=_REDRAW_MILLISECONDS)
        self._timer.timeout.connect(self._redraw)
        self.setLayout(row(self._stage, self._bar, spacing=14, grow=self._bar))
        self.hide()

    def start(self) -> Progress:
        """The callback may be called from any thread, and raises once the work is cancelled."""
        self.stop()
        self._task = Task(lambda _: None, None, lambda _: None)
        self._redraw()
        self._timer.start()
        self.show()
        return self._task.progress

    def stop(self) -> None:
        if self._task:
            self._task.cancelled = True
        self._timer.stop()
        self.hide()

    def _redraw(self) -> None:
        stage, done, total = (self._task and self._task.stage) or ("Working", 0, 0)
        self._stage.setText(tr(stage))
        self._bar.setRange(0, total)
        self._bar.setValue(min(done, total))


def both(one: Progress, other: Progress) -> Progress:
    def report(stage: str, done: int, total: int) -> None:
        one(stage, done, total)
        other(stage, done, total)

    return report
