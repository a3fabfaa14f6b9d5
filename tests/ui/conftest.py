import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from muniment.ui import theme
from muniment.ui.feature import discover
from muniment.ui.shell.window import Window
from tests.ui.driver import Driver


@pytest.fixture
def open_window(qtbot):
    """Opens the real window on a reviewer's workspace, unlocked, with every feature unless some are named."""
    opened = []

    def open_window(reviewer, features=None):
        theme.apply(theme.Appearance.LIGHT)
        window = Window(reviewer.workspace.home)
        window.attach(reviewer.workspace, discover() if features is None else features).context.lock.hold(reviewer)
        window.show()
        opened.append(Driver(window))
        opened[-1].settle()
        return opened[-1]

    yield open_window
    for each in opened:
        each.context.close()
        each.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def ui(bench, open_window):
    """The window on `bench`."""
    return open_window(bench.reviewer)
