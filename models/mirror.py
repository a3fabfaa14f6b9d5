"""These values are the files in a team's mirror, and what a device remembers of them."""

from typing import Annotated

from pydantic import Field

from muniment.models.errors import Damaged
from muniment.models.instants import Time
from muniment.models.ledger.events import Exhibit, Heads
from muniment.models.value import Value
from muniment.models.vocabulary import Word

REPAIR = "Nothing here was harmed. Put the mirror's files back, or run `muniment sync --repair` to fill it anew."
MOST_WANTED = 2_000


class Stored(Value):
    name: str
    """The file's name is also under its encryption, so that one file cannot be passed off as another."""


class Segment(Stored):
    events: tuple[Exhibit, ...]
    sealed: dict[str, str] = Field(default_factory=dict, exclude_if=lambda sealed: not sealed)
    """These are private bodies by event id, each encrypted to its owner's devices."""


class Tip(Stored):
    """A tip says how many segments one writer has finished. Readers never look further."""

    count: int = Field(ge=0)
    wanted: tuple[Annotated[str, Field(pattern="^[0-9a-f]{64}$")], ...] = Field((), max_length=MOST_WANTED)
    """The writer should have the bodies of these events, and lacks them."""


class Keyring(Value):
    """These are the team keys, as one device handed them to the others."""

    secrets: tuple[str, ...] = Field(min_length=1, repr=False)
    """These are age identities. The first is for writing; the rest open older files."""
    recipients: tuple[str, ...]
    barred: tuple[str, ...]
    """These devices were revoked before the first secret was made."""
    by: str


class SignedKeyring(Stored):
    keyring: str = Field(repr=False)
    signature: str


class Cursor(Value):
    """A cursor says how far this device has read one writer's segments."""

    read: int = 0
    known: int = 0
    """This is the most that the writer's tip has ever announced. Fewer means a rollback."""
    tag: str = ""
    wanted: tuple[str, ...] = ()
    """Its tip asks for these bodies, and nobody has sent them since."""
    skipped_from: int | None = None
    """This is the first segment with events that no member had signed. It is read again when the roster changes."""


class Bookmarks(Value):
    """This is all that a device remembers of the mirror's present generation."""

    generation: int = 1
    cursors: dict[str, Cursor] = Field(default_factory=dict)
    """The key is the writer."""
    heads: Heads = Field(default_factory=dict)
    """The events up to these heads are both in the mirror and stored here."""
    keyring_tags: dict[str, str] = Field(default_factory=dict)
    roster: str = ""
    """This is a hash of the roster under which the cursors skipped."""
    sealed_for: tuple[str, ...] = ()
    sealed: Heads = Field(default_factory=dict)
    """This person's private bodies are in the mirror up to these heads, for the devices in `sealed_for`."""
    rechecked: int = 0
    """The rolling check of old segments goes on from here."""
    suspect: tuple[str, ...] = ()
    """These old segments failed that check, and so every later check includes them."""


class Harm(Word):
    ROLLED_BACK = "rolled_back"
    TRUNCATED = "truncated"
    CORRUPTED = "corrupted"
    FORKED = "forked"


class Problem(Value):
    harm: Harm
    file: str
    detail: str

    def __str__(self) -> str:
        return f"The mirror is {self.harm.label}: {self.file} {self.detail}."


class MirrorDamaged(Damaged):
    def __init__(self, *problems: Problem) -> None:
        more = [f"There are {len(problems) - 5:,} more."] if len(problems) > 5 else []
        super().__init__(" ".join([*map(str, problems[:5]), *more]), REPAIR)
        self.problems = problems


class Synced(Value):
    received: int
    sent: int
    at: Time
