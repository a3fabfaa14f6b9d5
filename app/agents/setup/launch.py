"""This module says how a client starts Muniment. Some clients pass on little of the environment, so none is assumed."""

import os
import re
import shlex
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from muniment.app.keys.home import Home

SESSION_BUS = "DBUS_SESSION_BUS_ADDRESS"
"""Linux finds the keyring through this variable."""

_SPECIAL = re.compile(r"[^\w/:.-]+")


@dataclass(frozen=True)
class Launch:
    home: Home
    agent: str
    scope: str | None = None

    @property
    def program(self) -> str:
        if getattr(sys, "frozen", False):
            return sys.executable
        started = Path(sys.argv[0]).absolute()  # On Windows a launcher may have dropped `.exe` from it.
        folder = started.parent if started.name in ("muniment", "muniment.exe") else Path(sysconfig.get_path("scripts"))
        return str(folder / ("muniment.exe" if os.name == "nt" else "muniment"))

    @property
    def arguments(self) -> list[str]:
        return ["mcp", "--agent", self.agent, *self._scoped]

    @property
    def environment(self) -> dict[str, str]:
        """Only a bus whose address outlives this login is worth writing."""
        bus = os.environ.get(SESSION_BUS, "")
        lasting = {SESSION_BUS: bus} if re.fullmatch(r"unix:path=/run/user/\d+/bus", bus) else {}
        return {"MUNIMENT_HOME": str(self.home.path), **lasting}

    def hook(self, *more: str) -> str:
        words = [self.program, "hook", "--home", str(self.home.path), *more, *self._scoped]
        return windows_command(words) if os.name == "nt" else shlex.join(words)

    @property
    def _scoped(self) -> list[str]:
        return ["--scope", self.scope] if self.scope else []


def windows_command(words: Sequence[str]) -> str:
    """Quote for bash, cmd and PowerShell alike. PowerShell would print a program's path that began with a quote."""
    program, *arguments = (word.replace("\\", "/") for word in words)
    quoted = (f'"{each}"' if _SPECIAL.search(each) else each for each in arguments)
    return " ".join([_SPECIAL.sub(r'"\g<0>"', program), *quoted])
