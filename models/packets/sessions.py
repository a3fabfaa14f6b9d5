"""These values are an agent's tool call, and the notes of what its context holds."""

from collections.abc import Mapping
from dataclasses import dataclass

from muniment.models.value import Value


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
