"""This value describes an agent's session to the actions that serve it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from muniment.app.ledger.encoding import letters


@dataclass(frozen=True)
class Session:
    """A client's hook says this much of the session that it runs in."""

    agent: str
    client: str
    folder: Path
    """The agent works here now, which may not be where the session started."""
    name: str = ""
    """It is the client's id for the session. Without one, nothing is remembered from one moment to the next."""
    subagent: str = ""
    scope: str | None = None
    started_in: Path | None = None
    """Some clients say where the session started."""
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def main(self) -> "Session":
        """It is the context that the person writes to, which is this one unless this is a subagent's."""
        return replace(self, subagent="")

    @property
    def key(self) -> str:
        """Its context's notes are kept under this. It is empty for a session without a name."""
        named = "\0".join((self.agent, self.name, self.subagent))
        return letters(named.encode(errors="replace"), 24) if self.name else ""
