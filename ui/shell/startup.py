"""From a painted window to an open workspace: by way of the first run, a rescue or the sample, if need be."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from muniment.app.actions.review import sample
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.team import mirror_status
from muniment.app.actions.throwaway import throwaway_home
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import Damaged, MunimentError, NoKeyring
from muniment.models.team import MirrorStatus
from muniment.ui.desk import Desk
from muniment.ui.feature import Feature, discover
from muniment.ui.pages.team.joining import ask_to_join
from muniment.ui.pages.team.verifying import PacketDrops, ask_to_verify
from muniment.ui.places import Place
from muniment.ui.preferences import TRAY
from muniment.ui.rescue import ask_to_recover, ask_to_restore
from muniment.ui.runner import Runner, Task
from muniment.ui.shell.tray import Tray
from muniment.ui.shell.welcome import Welcome
from muniment.ui.shell.window import Window
from muniment.ui.shell.workbench import Workbench
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import explain
from muniment.ui.widgets.notices import EmptyState
from muniment.ui.words import tr


class Startup(QObject):
    """Whatever it opens is closed by `cleanup`."""

    def __init__(self, window: Window, runner: Runner, cleanup: ExitStack) -> None:
        super().__init__(window)
        self._window, self._runner, self._cleanup = window, runner, cleanup

    def open(self) -> None:
        window = self._window
        if window.home.is_occupied():
            window.wait()
            self._runner.start(Task(lambda _: (Workspace.open(window.home), discover()), self._opened, self._failed))
            return
        other_ways: dict[str, Callable[[], object]] = {
            tr("Look around a sample workspace first"): self._visit_sample,
            tr("Restore a backup…"): self._way_in(ask_to_restore),
            tr("Join a team…"): self._way_in(ask_to_join),
            tr("Verify a packet that someone sent…"): partial(ask_to_verify, window, self._runner, window.home),
        }
        welcome = Welcome(window.home, self._runner, other_ways)
        PacketDrops(welcome, self._runner, window.home)
        welcome.founded.connect(self._founded)
        window.setCentralWidget(welcome)
        welcome.setFocus()

    def open_sample(self) -> None:
        self._window.setWindowTitle(tr("Muniment: an invented sample, thrown away when you quit"))
        self._runner.start(Task(lambda _: (sample.build(self._window.home), discover()), self._sampled, self._failed))

    def _opened(self, opened: tuple[Workspace, Sequence[Feature]]) -> Workbench:
        window = self._window
        workbench = self._attach(self._cleanup.enter_context(opened[0]), opened[1])
        workbench.desk.read(mirror_status, partial(_await_admission, workbench.desk))
        if QSystemTrayIcon.isSystemTrayAvailable():
            Tray(workbench.desk, window.come_forward).show()
            QApplication.setQuitOnLastWindowClosed(False)
            window.closed.connect(workbench.desk.lock.lock)
            window.closed.connect(lambda: window.preferences.get(TRAY) or QApplication.exit(0))
        return workbench

    def _founded(self, reviewer: Reviewer) -> None:
        def opened(features: Sequence[Feature]) -> None:
            self._opened((reviewer.workspace, features)).desk.lock.hold(reviewer)

        self._window.wait()
        self._runner.start(Task(lambda _: discover(), opened, self._failed))

    def _sampled(self, made: tuple[Reviewer, Sequence[Feature]]) -> None:
        reviewer, features = made
        self._cleanup.callback(reviewer.workspace.close)
        desk = self._attach(reviewer.workspace, features).desk
        desk.is_sample = True
        desk.lock.hint = tr("The sample's passphrase is “{passphrase}”.").format(passphrase=sample.PASSPHRASE)
        desk.lock.hold(reviewer)
        desk.say(tr("Everything here is invented. Try anything: Z undoes a decision."))

    def _attach(self, workspace: Workspace, features: Sequence[Feature]) -> Workbench:
        workbench = self._window.attach(workspace, features)
        self._cleanup.callback(workbench.desk.close)
        for schedule in workbench.schedules:
            schedule.start()
        return workbench

    def _visit_sample(self) -> None:
        """In a window of its own, so that the first run is still there afterwards."""
        window = Window(self._cleanup.enter_context(throwaway_home()))
        self._cleanup.callback(window.deleteLater)
        window.show()
        Startup(window, self._runner, self._cleanup).open_sample()

    def _way_in(self, ask: Callable[..., object]) -> Callable[[], object]:
        return partial(ask, self._window, self._runner, self._window.home, self.open)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, MunimentError | OSError):
            raise error
        buttons = [Button(tr("Try again"), self.open, "primary")]
        if isinstance(error, NoKeyring):
            buttons.append(Button(tr("Recover the keys…"), self._way_in(ask_to_recover)))
        if isinstance(error, NoKeyring | Damaged):
            buttons.append(Button(tr("Restore a backup…"), self._way_in(ask_to_restore)))
        trouble = EmptyState(tr("The workspace cannot be opened"), "\n".join(explain(error)), *buttons)
        self._window.setCentralWidget(trouble)
        buttons[0].setFocus()


def _await_admission(desk: Desk, status: MirrorStatus) -> None:
    """Someone who has asked to join a team can do nothing else until an owner admits them."""
    if status.fingerprint:
        desk.go(Place.TEAM)
