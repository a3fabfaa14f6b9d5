"""This module runs the window's program, from its start until the person quits."""

import os
import signal
import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTimer, QtMsgType, QTranslator, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from muniment.app.keys.home import Home
from muniment.ui import theme
from muniment.ui.preferences import APPEARANCE
from muniment.ui.runner import Runner, Task
from muniment.ui.shell.crash import catch_bugs, report_bug
from muniment.ui.shell.instance import Instance
from muniment.ui.shell.window import Window
from muniment.ui.words import RESOURCES

if TYPE_CHECKING:
    from muniment.ui.shell.startup import Startup


def run(home: Home, *, sample: bool, no_display: str) -> bool:
    """Run until the person quits. Return False at once if this home's window is already open."""
    app = _application(no_display)
    instance = Instance(home)
    if not instance.claim():
        return False
    with ExitStack() as cleanup:
        cleanup.callback(instance.release)
        window = Window(home)
        runner = Runner("startup", window)
        catch_bugs(window)
        theme.apply(window.preferences.get(APPEARANCE))
        app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(window.preferences.get(APPEARANCE)))
        instance.summoned.connect(window.come_forward)

        def begin(kind: "type[Startup]") -> None:
            startup = kind(window, runner, cleanup)
            (startup.open_sample if sample else startup.open)()

        load = Task(lambda _: _import_the_rest(), begin, report_bug)
        window.first_painted.connect(lambda: runner.start(load), Qt.ConnectionType.QueuedConnection)
        window.show()
        app.exec()
        window.remember_geometry()
        window.hide()
        runner.stop()
    return True


def _import_the_rest() -> "type[Startup]":
    from muniment.ui.shell.startup import Startup

    return Startup


def _application(no_display: str) -> QApplication:
    said: list[str] = []

    def leave_rather_than_abort(kind: QtMsgType, context: object, message: str) -> None:
        said.append(message)
        if kind is QtMsgType.QtFatalMsg:
            print(f"muniment: {no_display} (Qt said: {said[0].strip()})", file=sys.stderr, flush=True)
            os._exit(1)

    earlier = qInstallMessageHandler(leave_rather_than_abort)
    app = QApplication(["muniment"])
    qInstallMessageHandler(earlier)
    app.setApplicationName("Muniment")
    app.setDesktopFileName("muniment")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    translator = QTranslator(app)
    if translator.load(QLocale(), "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)
    # Qt takes the interpreter's lock for each call into Python. At the usual 5 ms, a busy worker would make keys lag.
    sys.setswitchinterval(0.0002)
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: app.exit(0))
    heartbeat = QTimer(app, interval=500)  # Python hears a signal only while it runs.
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    return app
