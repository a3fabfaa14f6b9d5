"""A tool call touches files and runs commands. These rules say which conditions it meets, and which guards it trips."""

import re
from dataclasses import dataclass

from muniment.app.governance.conditions.globs import matches
from muniment.app.governance.conditions.shell import Run
from muniment.models.memories.conditions import AppliesWhen

_ABOUT_READING = re.compile(r"(?i)\b(?:read|open|view|print|cat|access|look at)(?:s|ing)?\b")


@dataclass(frozen=True)
class Touch:
    """Its paths are named from the repository's root."""

    paths: tuple[str, ...] = ()
    """A file tool names these."""
    mentioned: tuple[str, ...] = ()
    """These words of a command may be paths."""
    changed: tuple[str, ...] = ()
    runs: tuple[Run, ...] = ()

    def meets(self, when: AppliesWhen) -> bool:
        return self._runs(when) or any(matches(when.paths, path) for path in (*self.paths, *self.mentioned))

    def trips(self, when: AppliesWhen, content: str) -> bool:
        """A guard on paths stops changes to them. It stops reading them too only if its memory speaks of reading."""
        if _ABOUT_READING.search(content):
            return self.meets(when)
        return self._runs(when) or any(matches(when.paths, path) for path in self.changed)

    def _runs(self, when: AppliesWhen) -> bool:
        return any(run.starts_with(command) for run in self.runs for command in when.commands)
