"""This module is the only one that opens the window."""

import os
import sys
from contextlib import nullcontext

from muniment.app.actions.temporary_home import temporary_home
from muniment.app.cli.output import say
from muniment.app.keys.home import Home
from muniment.models.errors import Unavailable

_NO_DISPLAY = Unavailable(
    "There is no display to open the window on.",
    "Run it on a desktop, try `muniment demo --terminal`, or use the commands: see `muniment --help`.",
)


def open_window(*, sample: bool = False) -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise _NO_DISPLAY
    try:
        from muniment.ui.application import run
    except ImportError as missing:
        raise Unavailable(
            f"Qt cannot be loaded: {missing}.", "Run packaging/start, which installs what it needs."
        ) from None
    with temporary_home() if sample else nullcontext(Home.default()) as home:
        if not run(home, sample=sample, no_display=str(_NO_DISPLAY)):
            say("Muniment is already open.")
