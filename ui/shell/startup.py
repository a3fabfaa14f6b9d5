"""Startup leads from a painted window to an open workspace, by way of the first run, a rescue or the sample."""

import gc
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.temporary_home import temporary_home
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import MunimentError
from muniment.ui.feature import Feature, discover
from muniment.ui.page_context import PageContext
from muniment.ui.pages import inbox
from muniment.ui.places import Place
from muniment.ui.preferences import TRAY, USE, Use
from muniment.ui.runner import Runner, Task
from muniment.ui.shell.tray import Tray
from muniment.ui.shell.window import Window
from muniment.ui.shell.workbench import Workbench
from muniment.ui.words import tr

if TYPE_CHECKING:
    from muniment.models.team.status import MirrorStatus

_TIME_TO_PAINT = 50


class Startup(QObject):
    """The first card waits for the inbox alone: all else is imported after it, or when wanted.

    Whatever it opens is closed by `cleanup`.
    """

    def __init__(self, window: Window, runner: Runner, cleanup: ExitStack) -> None:
        super().__init__(window)
        self._window, self._runner, self._cleanup = window, runner, cleanup
        self._opened_here = cleanup.enter_context(ExitStack())
        """This closes the open workspace alone, so that a backup can be restored in its place."""

    def open(self) -> None:
        window = self._window
        if window.home.is_occupied():
            window.wait()
            self._runner.start(Task(lambda _: Workspace.open(window.home), self._opened, self._failed))
        else:
            from muniment.ui.shell.ways_in import WaysIn

            WaysIn(window, self._runner, self.open).welcome(self._founded, self._visit_sample)

    def open_sample(self) -> None:
        from muniment.app.actions.review import sample

        def built(reviewer: Reviewer) -> None:
            self._opened_here.callback(reviewer.workspace.close)
            context = self._attach(reviewer.workspace)
            context.is_sample = True
            context.lock.hint = tr("The sample's passphrase is “{passphrase}”.").format(passphrase=sample.PASSPHRASE)
            context.lock.hold(reviewer)
            context.read(sample.first_to_show, partial(context.go, Place.NEEDS_YOU))
            context.say(tr("Everything here is invented. Try anything: Z undoes a decision."))

        self._window.setWindowTitle(tr("Muniment: an invented sample, thrown away when you quit"))
        self._runner.start(Task(lambda _: sample.build(self._window.home), built, self._failed))

    def _opened(self, workspace: Workspace) -> PageContext:
        window, context = self._window, self._attach(self._opened_here.enter_context(workspace))
        context.restore_asked.connect(self._restore)
        if QSystemTrayIcon.isSystemTrayAvailable():
            Tray(context, window.come_forward).show()
            QApplication.setQuitOnLastWindowClosed(False)
            window.closed.connect(context.lock.lock)
            window.closed.connect(lambda: window.preferences.get(TRAY) or QApplication.exit(0))
        return context

    def _founded(self, reviewer: Reviewer) -> None:
        context = self._opened(reviewer.workspace)
        context.lock.hold(reviewer)
        if context.preferences.get(USE) is Use.PERSONAL:
            from muniment.ui.pages.importing.from_chat import ask_for_chat

            ask_for_chat(context)
        else:
            from muniment.ui.pages.files.first_run import offer_setup

            offer_setup(context)

    def _attach(self, workspace: Workspace) -> PageContext:
        workbench = self._window.attach(workspace, [inbox.FEATURE])
        context = workbench.context
        self._opened_here.callback(workbench.jobs.stop)
        self._opened_here.callback(context.close)
        rest = Task(lambda _: discover(), partial(_complete, workbench), context.fail)
        load = partial(QTimer.singleShot, _TIME_TO_PAINT, context, partial(context.long_reads.start, rest))
        context.queues.runner.after(partial(context.reads.after, load))
        return context

    def _visit_sample(self) -> None:
        """Open the sample in a window of its own, so that the first run is still there afterwards."""
        window = Window(self._cleanup.enter_context(temporary_home()))
        self._cleanup.callback(window.deleteLater)
        window.show()
        Startup(window, self._runner, self._cleanup).open_sample()

    def _restore(self, file: str) -> None:
        """Replace the open workspace. If the person gives up after it was closed, it is opened again."""
        from muniment.ui.rescue import ask_to_restore

        def close() -> None:
            if window.workbench:  # Closing locks the window, and that would put this dialog away.
                window.workbench.context.lock.blockSignals(True)
            self._opened_here.close()
            window.detach()

        def reopen() -> None:
            if window.workbench is None:  # Giving up cancels the runner's work, so this must be queued after that.
                QTimer.singleShot(0, self, partial(self._runner.after, self.open))

        window = self._window
        ask_to_restore(window, self._runner, window.home, self.open, close, file).rejected.connect(reopen)

    def _failed(self, error: Exception) -> None:
        from muniment.ui.shell.ways_in import WaysIn

        if not isinstance(error, MunimentError | OSError):
            raise error
        WaysIn(self._window, self._runner, self.open).rescue(error)


def _complete(workbench: Workbench, features: Sequence[Feature]) -> None:
    from muniment.app.actions.team.overview import mirror_status

    def await_admission(status: "MirrorStatus") -> None:
        """Someone who has asked to join a team can do nothing else until an owner admits them."""
        if status.fingerprint:
            workbench.context.go(Place.TEAM)

    workbench.add(each for each in features if each is not inbox.FEATURE)
    workbench.jobs.start()
    workbench.context.read(mirror_status, await_admission)
    gc.freeze()  # A full collection would otherwise walk every imported module, and stall a key press meanwhile.
