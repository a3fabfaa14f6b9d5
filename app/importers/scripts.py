"""This module reads which scripts a project defines for its task runners. It never runs one."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Runner:
    program: str
    """This is a pattern for the words that go before a script's name."""
    files: tuple[str, ...]
    read: Callable[[str], dict[str, str]]

    @property
    def invocation(self) -> re.Pattern[str]:
        """The pattern's group is the script's name."""
        return re.compile(rf"(?<![\w-])(?:{self.program}) +(\w(?:[\w:.-]*\w)?)")

    def defined_in(self, data: bytes) -> dict[str, str]:
        """Return each script's body by its name."""
        return self.read(data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))


def _package_scripts(text: str) -> dict[str, str]:
    try:
        return {name: str(body) for name, body in json.loads(text)["scripts"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}


def _targets(text: str) -> dict[str, str]:
    """Read a Makefile or a justfile, in which a body is indented below its name."""
    return dict(re.findall(r"(?m)^@?(\w[\w.-]*)[^:\n]*:(?!=).*((?:\n[ \t]+.*)*)", text))


def _tasks(text: str) -> dict[str, str]:
    tasks = re.findall(
        r"""(?m)^( +)["']?([\w:.-]+)["']?:(?=\s)(.*(?:\n\1 +.*|\n(?=\n))*)""", text.partition("tasks:")[2]
    )
    return {name: body.strip() for _, name, body in tasks}


RUNNERS = (
    Runner("(?:npm|pnpm|yarn|bun)(?: +run)?", ("package.json",), _package_scripts),
    Runner("make", ("Makefile", "makefile", "GNUmakefile"), _targets),
    Runner("just", ("justfile", "Justfile", ".justfile"), _targets),
    Runner("task", ("Taskfile.yml", "Taskfile.yaml"), _tasks),
)
