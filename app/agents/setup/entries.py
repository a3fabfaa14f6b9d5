"""These classes say where each of our entries goes in a client's file, and how to find it again."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

SERVER_NAME = "muniment"

_OUR_HOOK = re.compile(r"muniment(\.exe)?['\"]? hook\b", re.IGNORECASE)

Path: TypeAlias = tuple[str | int, ...]


@dataclass(frozen=True)
class ServerEntry:
    section: str
    value: Mapping[str, object]
    environment_key: str

    def found_in(self, document: Any) -> Path | None:
        return (self.section, SERVER_NAME) if SERVER_NAME in _part(document, self.section, dict) else None

    def placed_in(self, document: Any) -> tuple[Path, object]:
        _part(document, self.section, dict)
        return (self.section, SERVER_NAME), self.value

    def home_in(self, document: Any) -> str:
        """Return the workspace folder that the entry names, or an empty string."""
        server = _part(_part(document, self.section, dict), SERVER_NAME, dict)
        return str(_part(_part(server, self.environment_key, dict), "MUNIMENT_HOME", str))


@dataclass(frozen=True)
class HookEntry:
    event: str
    value: Mapping[str, object]
    grouped: bool
    """Cursor lists handlers directly. The others put them in groups, which a matcher could narrow."""
    matcher: str = ""
    """The client runs the hook only for the tools whose names match this."""

    def found_in(self, document: Any) -> Path | None:
        """Return the path of the whole group, unless the user has put handlers of their own in it."""
        for number, item in enumerate(self._listed(document)):
            handlers = _part(item, "hooks", list) if self.grouped else [item]
            for place, handler in enumerate(handlers):
                if _OUR_HOOK.search(_part(handler, "command", str)):
                    return ("hooks", self.event, number, *(("hooks", place) if len(handlers) > 1 else ()))
        return None

    def placed_in(self, document: Any) -> tuple[Path, object]:
        """A new hook goes at the end, since Codex remembers which hooks are trusted by their position."""
        path = self.found_in(document) or ("hooks", self.event, len(self._listed(document)))
        group = {**({"matcher": self.matcher} if self.matcher else {}), "hooks": [self.value]}
        return path, group if self.grouped and path[-2] == self.event else self.value

    def _listed(self, document: Any) -> list[Any]:
        return list(_part(_part(document, "hooks", dict), self.event, list))


Entry: TypeAlias = ServerEntry | HookEntry


def _part(holder: Any, name: str, kind: type) -> Any:
    part = holder.get(name, kind()) if isinstance(holder, dict) else None
    if not isinstance(part, kind):
        raise ValueError(f"{name} is not laid out as the client documents it")
    return part
