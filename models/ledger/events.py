"""An event is a signed header, and a body that can be erased."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, NamedTuple, TypeAlias

from pydantic import Field

from muniment.models.instants import Instant
from muniment.models.value import Value
from muniment.models.vocabulary import Disposition, Relation

FORMAT = 1
NEWEST_EVENT_FORMAT = 2
"""An event is written in the oldest format whose readers cannot misread it. Older readers stop at a newer one."""


class Lane(StrEnum):
    """An installation writes these three chains. A chain's id starts with its lane and a hyphen."""

    REVIEWS = "r"
    INTAKE = "i"
    RECEIPTS = "p"


class EventType(StrEnum):
    WORKSPACE_FOUNDED = "workspace.founded/1"
    DEVICE_AUTHORISED = "device.authorised/1"
    MEMBER_ADMITTED = "member.admitted/1"
    MEMBER_REMOVED = "member.removed/1"
    KEY_ROTATED = "key.rotated/1"
    DEVICE_REMOVED = "device.removed/1"
    DEVICE_NAMED = "device.named/1"
    PRIVATE_SYNC_SET = "private_sync.set/1"
    TWO_PERSON_SET = "two_person.set/1"
    GRANT_SET = "grant.set/1"
    RULE_SET = "rule.set/1"
    RULE_APPLIED = "rule.applied/1"
    POLICY_SET = "policy.set/1"
    MEMORY_COOLED = "memory.cooled/1"
    MEMORY_WARMED = "memory.warmed/1"
    MEMORY_PROPOSED = "memory.proposed/1"
    MEMORY_REPEATED = "memory.repeated/1"
    MEMORY_PUT_FORWARD = "memory.put_forward/1"
    MEMORY_TAKEN_BACK = "memory.taken_back/1"
    MEMORY_DECIDED = "memory.decided/1"
    MEMORY_ERASED = "memory.erased/1"
    LINK_PROPOSED = "link.proposed/1"
    LINK_DECIDED = "link.decided/1"
    EVENT_WITHDRAWN = "event.withdrawn/1"
    CLOCK_CORRECTED = "clock.corrected/1"
    PACKET_ISSUED = "packet.issued/1"
    PACKET_RETURNED = "packet.returned/1"


KNOWN_TYPES = frozenset(EventType)

HARMLESS_TO_SKIP = frozenset(
    {
        EventType.CLOCK_CORRECTED,
        EventType.DEVICE_NAMED,
        EventType.PRIVATE_SYNC_SET,
        EventType.MEMORY_REPEATED,
        EventType.MEMORY_PUT_FORWARD,
        EventType.MEMORY_TAKEN_BACK,
        EventType.PACKET_ISSUED,
        EventType.PACKET_RETURNED,
    }
)
"""These types lack the critical flag, since a reader that ignores them still reaches the same memory in force."""


class Head(NamedTuple):
    seq: Annotated[int, Field(ge=0, lt=2**53)]
    hash: str


Heads: TypeAlias = dict[str, Head]
Clock: TypeAlias = tuple[Instant, int]


class Header(Value):
    """Only the header is signed.

    It holds no free text, and enough for a member without the body to agree on the state.
    """

    format: int
    workspace: str
    chain: str
    seq: int
    prev: str | None
    seen: Heads
    """These are the heads of other chains that moved since this chain's previous event."""
    clock: Clock
    actor: str
    type: str
    critical: bool
    subjects: tuple[str, ...]
    facts: dict[str, Any]
    body: str | None
    """This is the SHA-256 of the salt and the body."""


class Body(NamedTuple):
    salt: bytes
    data: bytes


@dataclass(frozen=True, slots=True)
class Event:
    """`signed` is kept exactly as it was signed; `header` and `id` are read from it."""

    id: str
    header: Header
    signed: bytes
    signature: bytes
    body: Body | None

    @property
    def type(self) -> str:
        return self.header.type

    @property
    def at(self) -> Instant:
        return self.header.clock[0]

    @property
    def lane(self) -> str:
        return self.header.chain[0]

    @property
    def subject(self) -> str:
        """Return what the event is about. Further subjects only make it findable."""
        return self.header.subjects[0]

    @property
    def batch(self) -> str | None:
        """Return the one decision or import that this event is part of."""
        return next((subject for subject in self.header.subjects if subject.startswith("b-")), None)

    @property
    def decides_succession(self) -> bool:
        return self.type == EventType.LINK_DECIDED and self.header.facts.get("relation") == Relation.SUPERSEDES

    @property
    def merges(self) -> bool:
        """A merge names its survivor as its second subject, so that the two are folded together."""
        facts = self.header.facts
        merge = self.type == EventType.MEMORY_DECIDED and facts.get("disposition") == Disposition.MERGE
        return merge and self.header.subjects[1:2] == (facts.get("to"),)

    @property
    def order(self) -> tuple[Clock, str]:
        """This order is for display. It never picks a winner."""
        return self.header.clock, self.id


class Exhibit(Value):
    """An exhibit is an event shown to someone who has no workspace. The signature and salt are base64."""

    header: str
    signature: str
    salt: str | None = None
    body: str | None = None
