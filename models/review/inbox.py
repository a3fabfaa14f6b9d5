"""These values give a proposal as the reviewer meets it."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import computed_field

from muniment.models.instants import Instant
from muniment.models.memories.memory import Link
from muniment.models.record import Record
from muniment.models.review.reasons import Attention, Finding
from muniment.models.value import Value
from muniment.models.vocabulary import Kind, Level, Queue, Standing, Word


class Likeness(Word):
    """A likeness says how one memory bears on another. The closest relation comes first."""

    CONFLICT = "conflict"
    REVISES = "revises"
    """They are about the same thing, so one may replace the other."""
    DUPLICATE = "duplicate"
    RELATED = "related"

    @property
    def competes(self) -> bool:
        """Say whether keeping both could leave an agent with two answers."""
        return self in (Likeness.CONFLICT, Likeness.REVISES)


class Neighbour(Value):
    id: str
    relation: Likeness
    finding: Finding
    declared: bool = False
    """The proposer named it. Otherwise the relation is only likely."""
    waiting: bool = False
    """It awaits review too."""
    listed_later: bool = False
    """It awaits review, further down the inbox."""
    turned_down: Standing | None = None
    """It was rejected, ruled out or retracted."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str:
        return self.finding.sentence()


class Objection(Value):
    """A bulk decision leaves a proposal for these reasons."""

    reasons: tuple[Attention, ...] = ()
    neighbour: Neighbour | None = None
    unshown: tuple[str, ...] = ()
    """It has these, which agents would be served or reached by, and which a row does not show."""
    progress_note: bool = False

    def sentence(self, subject: str) -> str:
        if self.progress_note:
            return f"{subject} reads as a progress note."
        if self.unshown:
            return f"{subject} has {' and '.join(self.unshown)}, which only its card shows."
        if (other := self.neighbour) is None:
            return f"{subject} needs a look of its own: {', '.join(self.reasons)}."
        if other.turned_down:
            return f"{subject} is like {other.id}, which was {other.turned_down.label}."
        verbs = {Likeness.CONFLICT: "likely conflicts with", Likeness.DUPLICATE: "likely duplicates"}
        return f"{subject} {verbs.get(other.relation, 'may replace')} {other.id}."


class Matter(Word):
    """A matter says what a row of the inbox asks about."""

    PROPOSAL = "proposal"
    CHECK = "check"
    """A memory was promoted, and is due to be looked at again."""
    LINK = "link"
    """A link is proposed from a memory that is already decided."""


class InboxRow(Value):
    """A row is a place in a queue. It is cheap, so that a whole queue can be listed at once."""

    id: str
    queue: Queue
    scope: str
    group: str
    """It came with this agent run or import."""
    matter: Matter = Matter.PROPOSAL
    reasons: tuple[Attention, ...] = ()
    cluster: str = ""
    """Rival and duplicate proposals share this, the id of the oldest, and are listed together."""
    in_topic: bool = False
    """Its cluster has more members, waiting or in force, than two cards side by side can show."""
    follows: str = ""
    """This earlier proposal of a looping agent stands for it in Needs you."""


class Suggestion(Value):
    """An agent left the kind and stakes at their defaults, and its words suggest these."""

    kind: Kind
    stakes: Level


class InboxItem(Record):
    queue: Queue
    reasons: tuple[Attention, ...] = ()
    why: tuple[str, ...] = ()
    """These are the reasons in words or, for a check, its causes."""
    bulk: bool = False
    """A bulk promotion would take it."""
    suggested: Suggestion | None = None
    neighbours: tuple[Neighbour, ...] = ()
    """Conflicts come first."""
    run: str = ""
    witnesses: tuple[str, ...] = ()
    matter: Matter = Matter.PROPOSAL
    cluster: str = ""
    follows: str = ""
    links: tuple[Link, ...] = ()
    """These links were proposed from it, and await a decision."""


class Waiting(Value):
    """This says how many rows each of the two live queues holds."""

    needs_you: int = 0
    routine: int = 0


class Pair(NamedTuple):
    """A pair says how two memories bear on each other. It reads the same from either side."""

    one: str
    other: str
    relation: Likeness
    finding: Finding
    nearness: int
    """It is counted in thousandths."""
    declared: bool = False
    turned_down: Standing | None = None
    """This is the standing of the one that was rejected, ruled out or retracted, if either was."""


class PendingRow(NamedTuple):
    """The queues need only this of a proposal. Thousands are read at once, so its fields are plain strings."""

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

    @property
    def awaits_another(self) -> bool:
        """What this reviewer has approved is snoozed for them, until someone else gives the second approval."""
        return self.standing == Standing.APPROVED_ONCE and self.snoozed_until is not None
