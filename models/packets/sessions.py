"""These values describe an agent's session to the actions that serve it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from muniment.models.value import Value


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


@dataclass(frozen=True)
class ToolCall:
    files: tuple[str, ...] = ()
    changes_files: bool = False
    command: str = ""
    folder: str = "."
    """The command runs here, relative to the session's folder."""


class SessionNotes(Value):
    """They say what one context holds. They have ids and numbers, and no word of a prompt, a command or a memory."""

    folder: str
    """The session started here, and keeps this folder's project."""
    started: bool = False
    served: frozenset[str] = frozenset()
    loaded: frozenset[str] = frozenset()
    """The client loaded these from its own instruction files."""
    places: dict[str, str] = {}  # noqa: RUF012  # Pydantic copies a default.
    """This gives the file and line at which the client loaded each of those."""
    heard: int = 0
    """The context knows of the events that had arrived up to this number, and of what held at `heard_at`."""
    heard_at: int = 0
    owed: tuple[str, ...] = ()
    """This news did not fit into the last packet."""
    interest: Mapping[str, int] = {}
    given: int = 0
    """The context has been given so many characters since the prompt that set its task."""
    met: frozenset[str] = frozenset()
    """These are digests of the conditions that tool calls have met."""
    asked: frozenset[str] = frozenset()
    """These guards told the agent to ask the person, in a client that cannot ask by itself."""
    answered: frozenset[str] = frozenset()
    """The person has written since these guards asked."""

    @property
    def held(self) -> frozenset[str]:
        return self.served | self.loaded
