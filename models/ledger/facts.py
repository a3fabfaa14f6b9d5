"""These are the `facts` of each type of event header, and the small bodies that go with them."""

from muniment.models.fields import ActorName, Note
from muniment.models.instants import SignedInstant
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary, BranchStatus, Disposition, Guard, Relation


class Proposed(Value):
    """Its subjects are the memory, then its batch, request and packet where it has them."""

    boundary: Boundary
    scope: str
    """This is the scope's path, with each step replaced by an opaque id."""
    branch: str | None = None
    """This is an opaque id. It is absent on the canonical line."""
    valid_from: SignedInstant | None = None
    valid_to: SignedInstant | None = None
    derived: bool = False


class Decided(Value):
    """Its subjects are the memory, then the survivor of a merge, then the batch."""

    disposition: Disposition
    version: str
    """This is the id of the event that proposed the exact version shown."""
    after: tuple[str, ...] = ()
    """The reviewer had these earlier decisions on this memory. Any other is concurrent."""
    statement: str | None = None
    """This is a salted hash of the fields that a packet discloses, so that a recipient can check them."""
    promoted_at: SignedInstant | None = None
    """This is the time of the first promotion. Every later decision carries it forward."""
    must_keep: bool = False
    guard: Guard = Guard.REMIND
    needs_second: bool = False
    """The two-person policy asked for another approval. The header says so because the stakes can be erased."""
    review_by: SignedInstant | None = None
    ruled_out: bool = False
    until: SignedInstant | None = None
    to: str | None = None
    """This is the memory merged into, or the member escalated to."""
    branch_status: BranchStatus | None = None
    checked: tuple[str, ...] = ()
    """The memory was found still true in spite of these changes to others."""


class Linked(Value):
    """Its subjects are the source, the target and the batch. A proposal leaves the last three fields out."""

    relation: Relation
    confirmed: bool = False
    after: tuple[str, ...] = ()
    alongside: tuple[str, ...] = ()
    """The reviewer had these other successors of the target. Any other is a concurrent rival."""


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
