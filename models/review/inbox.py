"""A proposal as the reviewer meets it."""

from collections.abc import Sequence
from typing import NamedTuple

from muniment.models.instants import Instant
from muniment.models.memories.memory import Link
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import Queue, Word


class Likeness(Word):
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"
    RELATED = "related"


class Neighbour(Value):
    id: str
    relation: Likeness
    reason: str = ""
    declared: bool = False
    """The proposer named it. Otherwise the relation is only likely."""
    waiting: bool = False
    """It awaits review too."""


class Matter(Word):
    """What a row of the inbox asks about."""

    PROPOSAL = "proposal"
    CHECK = "check"
    """A memory that was promoted, and is due to be looked at again."""
    LINK = "link"
    """A link proposed from a memory that is already decided."""


class InboxRow(Value):
    """A place in a queue. It is cheap, so that a whole queue can be listed at once."""

    id: str
    queue: Queue
    scope: str
    group: str
    """The agent run or import that it came with."""
    matter: Matter = Matter.PROPOSAL
    why: tuple[str, ...] = ()
    cluster: str = ""
    """Rival and duplicate proposals share this, the id of the oldest, and are listed together."""
    follows: str = ""
    """The earlier proposal of a looping agent that stands for this one in Needs you."""


class InboxItem(Record):
    queue: Queue
    why: tuple[str, ...] = ()
    """What calls for a person's attention."""
    neighbours: tuple[Neighbour, ...] = ()
    """Conflicts first."""
    run: str = ""
    witnesses: tuple[str, ...] = ()
    matter: Matter = Matter.PROPOSAL
    cluster: str = ""
    follows: str = ""
    links: tuple[Link, ...] = ()
    """Those proposed from it that await a decision."""


class Waiting(Value):
    """How many rows each of the two live queues holds."""

    needs_you: int = 0
    routine: int = 0


class Pair(NamedTuple):
    """How two memories bear on each other. It reads the same from either side."""

    one: str
    other: str
    relation: Likeness
    reason: str
    nearness: int
    """In thousandths."""
    declared: bool = False


class PendingRow(NamedTuple):
    """The little that the queues need to know of a proposal. Thousands are read at once, so its words are plain."""

    id: str
    fingerprint: str
    standing: str
    scope: str
    kind: str
    stakes: str
    author: str
    since: Instant
    content: str
    run: str
    flags: Sequence[str]
    witnesses: Sequence[str]
    linked: bool
    snoozed_until: Instant | None
