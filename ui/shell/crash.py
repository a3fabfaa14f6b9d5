"""A bug of ours gets a dialog, and the window carries on."""

import sys
import traceback
from importlib.metadata import version
from types import TracebackType

from PySide6.QtWidgets import QWidget

from muniment.ui.words import tr


def catch_bugs(window: QWidget) -> None:
    reported: set[str] = set()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        from muniment.ui.widgets.dialog import inform

        # The exception's own message is left out, since it could quote a memory.
        details = (
            f"Muniment {version('muniment')}, {sys.platform}\n{''.join(traceback.format_tb(trace))}{kind.__name__}"
        )
        if details not in reported:  # A bug in painting would otherwise open dialogs without end.
            reported.add(details)
            print(details, file=sys.stderr)
            text = tr("This is a bug in Muniment. What was saved is safe. Please report it with these details.")
            inform(window, tr("Something went wrong"), text, details).finished.connect(
                lambda: reported.discard(details)
            )

    sys.excepthook = report


def report_bug(error: Exception) -> None:
    sys.excepthook(type(error), error, error.__traceback__)
