"""These values say what Muniment finds in the instruction files that it tracks."""

from muniment.models.files.imports import Contradiction
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.value import Value


class OutdatedLine(Value):
    """A file still says something that a decision has ended."""

    path: str
    """The path is relative to `folder`."""
    line: int
    id: str
    why: str
    says: str
    folder: str
    replaced_by: str | None = None
    """This memory's words take the line's place. If there is none, the line is removed."""


class FileCost(Value):
    path: str
    statements: int
    tokens: int
    loaded_by: tuple[str, ...]
    """These clients load it whenever a session starts at the repository's root."""
    applies: str


class Place(Value):
    path: str
    line: int

    @property
    def label(self) -> str:
        return f"{self.path}:{self.line}"


class Repetition(Value):
    says: str
    places: tuple[Place, ...]
    id: str | None = None


class StaleLine(Place):
    """A line names something that the repository once had, or a decision has ended it."""

    says: str
    why: str
    id: str | None = None


class Move(Value):
    """Some lines of one file matter only at times, so hooks can serve them then instead."""

    path: str
    heading: str
    applies_when: AppliesWhen
    lines: tuple[int, ...]
    ids: tuple[str, ...]
    tokens: int


class FilesReport(Value):
    project: str
    folder: str
    files: tuple[FileCost, ...]
    contradictions: tuple[Contradiction, ...]
    repetitions: tuple[Repetition, ...]
    stale: tuple[StaleLine, ...]
    movable: tuple[Move, ...]
    slimmed: bool
    """A slimming can still be undone."""

    @property
    def start_costs(self) -> dict[str, int]:
        """Return how many tokens the files add to every start of each client."""
        clients = dict.fromkeys(client for file in self.files for client in file.loaded_by)
        return {client: sum(file.tokens for file in self.files if client in file.loaded_by) for client in clients}


class Citation(Value):
    """These are the lines of a repository that a proposal names as its source."""

    path: str
    exists: bool
    first_line: int = 1
    lines: tuple[str, ...] = ()
    quoted: bool | None = None
    """This says whether its evidence is really in the file. It is None if it quotes nothing."""
