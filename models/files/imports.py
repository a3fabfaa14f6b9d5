"""These values are what every reader of other people's files yields, and what an import reports."""

from dataclasses import dataclass
from typing import NamedTuple

from muniment.models.fields import Name, Note, Scope
from muniment.models.instants import Instant, Time
from muniment.models.memories.claim import Claim, Draft
from muniment.models.omissions import Remark, Skipped
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary, PromotionState, Relation, Word

IMPORTER = "system:import"
"""This is the author of everything imported. Whoever a file names is only claimed."""


class Format(Word):
    NATIVE = "native"
    CSV = "csv"
    MARKDOWN = "markdown"
    ADR = "adr"
    MCP_MEMORY = "mcp_memory"
    MEM0 = "mem0"
    BASIC_MEMORY = "basic_memory"
    EXPORTED_MARKDOWN = "exported_markdown"
    CLAUDE_CODE = "claude_code"
    CODEX = "codex"
    CHATGPT = "chatgpt"
    CLAUDE_AI = "claude_ai"
    GEMINI = "gemini"
    CHAT = "chat"
    LIST = "list"

    @classmethod
    def _missing_(cls, value: object) -> "Format":
        spellings = {"json": cls.NATIVE, "jsonl": cls.NATIVE, "tsv": cls.CSV, "md": cls.MARKDOWN, "madr": cls.ADR}
        return spellings.get(str(value).strip().lower()) or super()._missing_(value)


CHATS = frozenset({Format.CHATGPT, Format.CLAUDE_AI, Format.CHAT, Format.LIST})
"""These come from chat products, to which people tell things about their own lives."""


class ImportOptions(Value):
    scope: Scope = ""
    """Everything goes at or below it."""
    boundary: Boundary | None = None
    """Every record gets this boundary, unless it names a stricter one itself."""
    format: Format | None = None
    encoding: Name = ""
    """By default it is UTF-8, or what a byte order mark says."""
    column: Name = ""
    """This is the heading of a table's text, where it is not an obvious one."""
    endpoint: Note = ""
    """This OpenAI-compatible server does the extraction from conversations."""
    model: Name = ""


@dataclass(frozen=True, slots=True)
class Found:
    """This is one record, in the same shape whatever file it came from."""

    where: str
    draft: Draft
    successors: tuple[str, ...] = ()
    """It says that these records replaced it."""
    own: bool = False
    """It is from the user's own instruction files, whose orders are expected."""
    earlier_wording: str = ""
    """The first release gave the same record this content, so a workspace may hold it in those words."""


class Tie(NamedTuple):
    """A file asserts this link between two memories."""

    source: str
    relation: Relation
    target: str
    state: PromotionState | None = None


class Speaker(Word):
    PERSON = "person"
    MEMORY_TOOL = "memory_tool"
    """An assistant wrote this to its own memory. Nothing else that an assistant or a tool says is ever read."""


@dataclass(frozen=True, slots=True)
class Utterance:
    """This is one message of a conversation."""

    where: str
    text: str
    speaker: Speaker
    client: str
    at: Instant | None = None
    branch: str = ""
    """This names the conversation's branch, if it was abandoned."""
    about: str = ""
    """This is the conversation's title or project."""


class ImportReport(Value):
    added: int = 0
    already_known: int = 0
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[Remark, ...] = ()
    superseding: int = 0
    """So many of those added change what was imported before."""
    retirements: int = 0
    """So many lines have gone from a file since it was last imported."""
    derived: int = 0
    """So many of those added are candidates, which stay out of the inbox until they are put forward."""
    decided: int = 0
    formats: tuple[Format, ...] = ()
    batch: str | None = None
    """`undo` takes this id. It is None if nothing was written."""


class Fate(Word):
    CHANGED = "changed"
    REMOVED = "removed"
    NEW = "new"
    CANDIDATE = "candidate"
    KNOWN = "known"


class Foreseen(Value):
    """This is one record of a preview, and what importing would do with it."""

    fate: Fate
    claim: Claim
    number: int | None = None
    """This is its place in the reading, if it would be added."""


class Preview(Value):
    report: ImportReport
    records: tuple[Foreseen, ...]
    """These are the first records. Changes come before what is new, and what is known comes last."""


class Batch(Value):
    """This is an earlier import, and where its records stand now."""

    id: str
    source: str
    at: Time
    records: int
    pending: int
    derived: int
    confirmed: int
    undone: bool


class Side(Value):
    id: str
    content: str
    source: str


class Contradiction(Value):
    """It is only likely: the wording suggests it, and nobody has confirmed it."""

    one: Side
    other: Side
    reason: str
