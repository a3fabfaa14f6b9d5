"""These values say what an export is asked for, and what it reports."""

from muniment.models.fields import Scope
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary, Word


class ExportFormat(Word):
    JSONL = "jsonl"
    MARKDOWN = "markdown"
    PROV = "prov"


class ExportRequest(Value):
    format: ExportFormat = ExportFormat.JSONL
    scope: Scope = ""
    """The export covers this scope, with those above and below it."""
    boundary: Boundary = Boundary.INTERNAL


class Exported(Value):
    records: int
    withheld: int
    """So many lie beyond the boundary."""


class KeptBlock(Value):
    file: str
    packet_id: str
    records: int
    proposed: int
    """So many hand edits of the old block are now in the inbox."""
    backup: str | None
