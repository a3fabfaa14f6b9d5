"""The status bar says what was just done, shows the progress of long work, and names the first keys to learn."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from muniment.ui.page_context import PageContext
from muniment.ui.runner import Task
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.layout import frame, row, styled
from muniment.ui.widgets.text import Elided, label
from muniment.ui.words import tr

_SAID_FOR = 20_000


class StatusBar(QFrame):
    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self._watched: Task | None = None
        self.message, self.hints = Elided(), label(role="small")
        self.undo = Button(tr("Undo (Z)"), context.undo, "link")
        self._stage, self._bar = label(role="small"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        self._bar.setAccessibleName(tr("Progress"))
        self.cancel = Button(tr("Cancel"), self._cancel, "link")
        self.working = frame(row(self._stage, self._bar, self.cancel))
        self.setLayout(row(self.message, self.undo, None, self.working, self.hints, margins=(19, 0, 19, 0)))
        styled(self, role="status").setFixedHeight(34)
        self.undo.hide()
        self.working.hide()
        self.expiry = QTimer(self, singleShot=True, interval=_SAID_FOR)
        self.expiry.timeout.connect(self._expire)
        context.window.windowHandle().activeChanged.connect(self.expiry.start)
        context.said.connect(self._say)
        watch = QTimer(self, interval=250)
        watch.timeout.connect(self._watch)
        watch.start()

    def _say(self, message: str, undoable: bool) -> None:
        self.message.setText(message)
        self.undo.setVisible(undoable)
        self.expiry.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message))

    def _expire(self) -> None:
        if self.isActiveWindow():  # Otherwise its time starts again on the person's return: it may tell of a failure.
            self.message.clear()
            self.undo.hide()

    def _watch(self) -> None:
        """Work is shown once it has been seen twice, so that quick work causes no flicker."""
        task = next(iter(self._context.writes.tasks), None)
        self.working.setVisible(task is not None and task is self._watched)
        self._watched = task
        if task:
            stage, done, total = task.stage or ("", 0, 0)
            self._stage.setText(tr(stage) or tr("Working"))
            self._bar.setRange(0, 1000 if total else 0)
            self._bar.setValue(1000 * done // total if total else 0)

    def _cancel(self) -> None:
        if self._watched:
            self._watched.cancelled = True
