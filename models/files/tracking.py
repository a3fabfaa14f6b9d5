"""A tracked folder, and what Muniment finds in its instruction files."""

from pathlib import Path

from muniment.models.fields import Scope
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary


class Tracked(Value):
    """A folder whose instruction files this device follows."""

    folder: str
    scope: Scope = ""
    boundary: Boundary = Boundary.INTERNAL
    """This is the audience of its files. Their lines are imported at it, and no text above it is written to them."""
    main: str = ""
    """This is the full name of the branch that counts. It is empty where git keeps no history of the folder."""
    auto_memory: bool = False
    """Claude Code writes the folder by itself, and every Markdown file in it is followed."""

    @property
    def root(self) -> Path:
        return Path(self.folder)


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
