"""Runs the real window, or an empty one, and prints times as a JSON list.

`empty`: when a window that only imports our libraries is painted.
`real`: when the real one is first painted, and when its first card is.
`keys PASSPHRASE_FILE`: for each of many decisions, the seconds from the key press until the next card is painted.
It fails unless every decision was then written.
"""

import importlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

LIBRARIES = ("typer", "pydantic", "sqlmodel", "sqlcipher3", "nacl.signing")
DECISIONS = 100
PAUSE = 0.25
PATIENCE = 60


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


class Painted(QObject):
    """Which card's text was last painted."""

    def __init__(self, review: Any) -> None:
        super().__init__()
        self.card: str | None = None
        self._review = review
        review.view.cards.left.text.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Paint and self._review.case:
            self.card = self._review.case.item.id
        return False


def until(condition: Callable[[], object]) -> Iterator[None]:
    deadline = time.perf_counter() + PATIENCE
    while not condition():
        if time.perf_counter() > deadline:
            os._exit(1)
        yield


def watch(window: Any, passphrase: Path | None) -> Iterator[None]:
    """Yields to let the window run. It goes on only between events, so a paint that has begun has also been flushed."""
    first_paint = time.time()
    yield from until(lambda: window.workbench)
    painted = Painted(window.workbench.stage.page.review)
    yield from until(lambda: painted.card)
    if passphrase is None:
        finish([first_paint, time.time()])

    from PySide6.QtTest import QTest

    from muniment.app.actions.library.records import records
    from muniment.app.actions.review.reviewer import unlock

    context = window.workbench.context
    context.lock.hold(unlock(context.workspace, passphrase.read_text()))
    window.activateWindow()
    times: dict[str | None, float] = {}
    for _ in range(DECISIONS):
        ready = time.perf_counter() + PAUSE
        while time.perf_counter() < ready:
            yield
        decided, pressed = painted.card, time.perf_counter()
        times[decided] = 0
        QTest.keyClick(window.windowHandle(), "3")
        yield from until(lambda: painted.card not in times)
        times[decided] = time.perf_counter() - pressed
    yield from until(lambda: not context.writes.tasks)
    if [each.standing for each in records(context.workspace, list(times))] != ["rejected"] * DECISIONS:
        os._exit(1)
    finish(list(times.values()))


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
