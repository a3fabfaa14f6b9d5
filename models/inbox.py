"""A proposal as the reviewer meets it."""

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


class InboxItem(Record):
    queue: Queue
    why: tuple[str, ...] = ()
    """What puts it in Needs you."""
    neighbours: tuple[Neighbour, ...] = ()
    """Conflicts first."""
    run: str = ""
    witnesses: tuple[str, ...] = ()


class InboxRow(Value):
    """A place in a queue. It is cheap, so that a whole queue can be listed at once."""

    id: str
    queue: Queue
    scope: str
    group: str
    """The agent run or import that it came with."""
