"""These are the `facts` of each type of event header, and the small bodies that go with them."""

from muniment.models.fields import ActorName, Note
from muniment.models.instants import SignedInstant
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary, BranchStatus, Disposition, Guard, Relation


class Proposed(Value):
    """Its subjects are the memory, then its batch, request and packet where it has them."""

    boundary: Boundary
    scope: str
    """The scope's path, with each step replaced by an opaque id."""
    branch: str | None = None
    """An opaque id; absent on the canonical line."""
    valid_from: SignedInstant | None = None
    valid_to: SignedInstant | None = None
    derived: bool = False


class Decided(Value):
    """Its subjects are the memory, then the survivor of a merge, then the batch."""

    disposition: Disposition
    version: str
    """The id of the event that proposed the exact version shown."""
    after: tuple[str, ...] = ()
    """Every earlier decision on this memory that the reviewer had. Any other is concurrent."""
    statement: str | None = None
    """A salted hash of the fields that a packet discloses, so that a recipient can check them."""
    promoted_at: SignedInstant | None = None
    """The first promotion, carried forward by every later decision."""
    must_keep: bool = False
    guard: Guard = Guard.REMIND
    needs_second: bool = False
    """The two-person policy asked for another approval. The header says so because the stakes can be erased."""
    review_by: SignedInstant | None = None
    ruled_out: bool = False
    until: SignedInstant | None = None
    to: str | None = None
    """The memory merged into, or the member escalated to."""
    branch_status: BranchStatus | None = None
    checked: tuple[str, ...] = ()
    """The changes to other memories in spite of which this one was found still true."""


class Linked(Value):
    """Its subjects are the source, the target and the batch. A proposal leaves the last three fields out."""

    relation: Relation
    confirmed: bool = False
    after: tuple[str, ...] = ()
    alongside: tuple[str, ...] = ()
    """Other successors of the target that the reviewer had. Any other is a concurrent rival."""


class Withdrawn(Value):
    """Its subjects are the memories of the withdrawn event, then the undo's own batch."""

    event: str


class Keyed(Value):
    """It names a device key: the founder's, or one that the signing member newly authorises."""

    device: str


class Named(Value):
    name: ActorName


class Reason(Value):
    reason: Note = ""


class Bounded(Value):
    """These are the facts of a packet's receipt. They tell a teammate whether its body is rightly absent."""

    boundary: Boundary = Boundary.INTERNAL
