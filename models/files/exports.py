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
    """That scope, with those above and below it."""
    boundary: Boundary = Boundary.INTERNAL


class Exported(Value):
    records: int
    withheld: int
    """How many lie beyond the boundary."""


class KeptBlock(Value):
    file: str
    packet_id: str
    records: int
    proposed: int
    """Hand edits of the old block that are now in the inbox."""
    backup: str | None
