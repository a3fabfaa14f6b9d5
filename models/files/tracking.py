"""What Muniment finds in the instruction files that it tracks."""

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
