"""This module notices that the program was upgraded while the service was running."""

import os
import sys
from pathlib import Path


class ProgramFiles:
    """A service that went on after an upgrade would give the old answers, and import new modules among its old ones."""

    def __init__(self) -> None:
        if getattr(sys, "frozen", False):
            self._paths = [sys.executable]
        else:
            package = Path(__file__).parents[2]
            self._paths = [str(path) for part in ("app", "models") for path in (package / part).rglob("*.py")]
        self._written_at = self._times()

    def have_changed(self) -> bool:
        try:
            return self._times() != self._written_at
        except OSError:
            return True

    def _times(self) -> list[int]:
        return [os.stat(path).st_mtime_ns for path in self._paths]  # noqa: PTH116
