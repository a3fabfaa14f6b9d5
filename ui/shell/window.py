"""The one top-level window. It paints before anything is read, and then shows the first run or the workspace."""

from collections.abc import Sequence

from PySide6.QtWidgets import QMainWindow

from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.ui.desk import Desk
from muniment.ui.feature import Feature
from muniment.ui.preferences import Preferences
from muniment.ui.shell.workbench import Workbench


class Window(QMainWindow):
    def __init__(self, home: Home) -> None:
        super().__init__()
        self.preferences = Preferences(home)
        self.resize(1280, 720)

    def attach(self, workspace: Workspace, features: Sequence[Feature]) -> Workbench:
        desk = Desk(self, workspace, self.preferences)
        self.workbench = Workbench(desk, features, self.menuBar())
        self.setCentralWidget(self.workbench)
        desk.poll()
        desk.queues.reload()
        desk.go(self.workbench.stage.places[0])
        return self.workbench
