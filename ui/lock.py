"""The lock holds the reviewer's key while a person is at the window, and drops it when they are not."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from muniment.app.actions.review.reviewer import Reviewer, unlock
from muniment.app.actions.workspace import Workspace
from muniment.models.instants import MINUTE
from muniment.ui.preferences import IDLE_MINUTES, Preferences
from muniment.ui.runner import Runner, Task
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import secret
from muniment.ui.words import tr

_PRESENCE = frozenset({QEvent.Type.ShortcutOverride, QEvent.Type.KeyRelease, QEvent.Type.MouseButtonPress})


class Lock(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, runner: Runner, preferences: Preferences) -> None:
        super().__init__(window)
        self.hint = tr("Your key signs every decision.")
        self._window = window
        self._workspace = workspace
        self._runner = runner
        self._preferences = preferences
        self._reviewer: Reviewer | None = None
        # The wall clock, because a timer stands still while a laptop sleeps.
        self._last_seen = workspace.world.clock()
        self._watch = QTimer(self, interval=10_000)
        self._watch.timeout.connect(self._lock_if_idle)
        window.winId()
        window.windowHandle().installEventFilter(self)

    @property
    def name(self) -> str | None:
        """Return the name of the reviewer whose key is unlocked."""
        return self._reviewer.name if self._reviewer else None

    def hold(self, reviewer: Reviewer) -> None:
        self._reviewer = reviewer
        self._last_seen = self._workspace.world.clock()
        self._watch.start()
        self.changed.emit()

    def lock(self) -> None:
        self._reviewer = None
        self._watch.stop()
        self.changed.emit()

    def with_key(self, then: Callable[[Reviewer], object], otherwise: Callable[[], object] = lambda: None) -> None:
        self._present()
        if self._reviewer:
            then(self._reviewer)
            return
        dialog = Dialog(self._window, tr("Unlock to decide"), tr("Unlock"), self.hint)
        typed = dialog.field(tr("Passphrase"), secret(tr("Or your recovery code")))

        def unlocked(reviewer: Reviewer) -> None:
            if dialog.isVisible():
                self.hold(reviewer)
                dialog.accept()
                then(reviewer)

        def attempt() -> None:
            passphrase = typed.text()
            typed.clear()
            self._runner.start(Task(lambda _: unlock(self._workspace, passphrase), unlocked, dialog.refuse))

        dialog.rejected.connect(otherwise)
        dialog.ask(attempt)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _PRESENCE:
            self._present()
        return False

    def _present(self) -> None:
        self._lock_if_idle()
        self._last_seen = self._workspace.world.clock()

    def _lock_if_idle(self) -> None:
        idle = self._workspace.world.clock() - self._last_seen
        if self._reviewer and idle >= self._preferences.get(IDLE_MINUTES) * MINUTE:
            self.lock()
