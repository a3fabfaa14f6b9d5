"""The top-level window imports little and reads nothing, so that it is painted at once."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenuBar

from muniment.app.keys.home import Home
from muniment.ui.preferences import GEOMETRY, Preferences
from muniment.ui.widgets.notices import opening

if TYPE_CHECKING:
    from muniment.app.actions.workspace import Workspace
    from muniment.ui.feature import Feature
    from muniment.ui.shell.workbench import Workbench


class Window(QMainWindow):
    first_painted = Signal()
    closed = Signal()

    def __init__(self, home: Home) -> None:
        super().__init__()
        self.home = home
        self.preferences = Preferences(home)
        self.workbench: Workbench | None = None
        self._painted = False
        self.setWindowTitle("Muniment")
        self.setMinimumSize(960, 600)
        if not self.restoreGeometry(self.preferences.get(GEOMETRY)):
            room = QApplication.primaryScreen().availableGeometry()
            self.resize(max(1280, min(1440, room.width())), max(680, min(880, room.height() - 40)))
        self.wait()

    def wait(self) -> None:
        self.setCentralWidget(opening())

    def attach(self, workspace: "Workspace", features: Sequence["Feature"]) -> "Workbench":
        from muniment.ui.page_context import PageContext
        from muniment.ui.shell.workbench import Workbench

        context = PageContext(self, workspace, self.preferences)
        context.poll()
        context.queues.reload()
        self.workbench = Workbench(context, self.menuBar())
        self.workbench.add(features)
        self.setCentralWidget(self.workbench)
        self.workbench.show()  # Qt would show it only later, perhaps after the queues have arrived for a hidden page.
        context.go(self.workbench.stage.places[0])
        return self.workbench

    def detach(self) -> None:
        """Take away the workbench and its menus, once its workspace has been closed."""
        if self.workbench:
            self.workbench.context.deleteLater()
            self.workbench = None
            self.setMenuBar(QMenuBar())
            self.wait()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def remember_geometry(self) -> None:
        self.preferences.put(GEOMETRY, self.saveGeometry())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            self.first_painted.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.remember_geometry()
        self.closed.emit()
