"""Runs the real window, or an empty one, and prints times as a JSON list.

`empty`: when a window that only imports our libraries is painted.
`real`: when the real one is first painted, and when its first card is.
`keys PASSPHRASE_FILE`: for each of many decisions, the seconds from the key press until the next card is painted.
"""

import importlib
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

LIBRARIES = ("typer", "pydantic", "sqlmodel", "sqlcipher3", "cryptography.hazmat.primitives.asymmetric.ed25519")
DECISIONS = 100
PAUSE = 0.25


def finish(times: list[float]) -> None:
    print(json.dumps(times), flush=True)
    os._exit(0)


def empty() -> None:
    for name in LIBRARIES:
        importlib.import_module(name)

    class Empty(QMainWindow):
        def paintEvent(self, event: object) -> None:
            finish([time.time()])

    app, window = QApplication([]), Empty()
    window.resize(1280, 720)
    window.show()
    app.exec()


def paint() -> None:
    """Whatever is waiting to be laid out or drawn."""
    for pending in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
        QApplication.sendPostedEvents(None, pending)


def card(window: Any) -> str | None:
    page = window.workbench and window.workbench.stage.page
    return page and page.review.case and page.review.case.item.id


def watch(window: Any, passphrase: Path | None) -> Iterator[None]:
    """Yields to let the window run."""
    first_paint = time.time()
    while not card(window):
        yield
    paint()
    if passphrase is None:
        finish([first_paint, time.time()])

    from PySide6.QtTest import QTest

    from muniment.app.actions.review.reviewer import unlock

    desk = window.workbench.desk
    desk.lock.hold(unlock(desk.workspace, passphrase.read_text()))
    window.activateWindow()
    times = []
    for _ in range(DECISIONS):
        ready = time.perf_counter() + PAUSE
        while time.perf_counter() < ready:
            yield
        before, pressed = card(window), time.perf_counter()
        QTest.keyClick(window.windowHandle(), "3")
        while card(window) in (None, before):
            if time.perf_counter() > pressed + 30:
                os._exit(1)
            yield
        paint()
        times.append(time.perf_counter() - pressed)
    finish(times)


def real(passphrase: Path | None) -> None:
    from muniment.app.cli.main import main
    from muniment.ui.shell.window import Window

    show = Window.show

    def show_and_watch(window: Any) -> None:
        steps, timer = watch(window, passphrase), QTimer(window, interval=2)
        timer.timeout.connect(lambda: next(steps))
        window.first_painted.connect(timer.start)
        show(window)

    Window.show = show_and_watch
    sys.argv = ["muniment"]
    main()


if __name__ == "__main__":
    if sys.argv[1] == "empty":
        empty()
    else:
        real(Path(sys.argv[2]) if sys.argv[1] == "keys" else None)
