"""A packet's three layers (text, manifest, issuance) and the request that determines them."""

from typing import Literal

from pydantic import Field

from muniment.models.events import Exhibit, Heads
from muniment.models.fields import ActorName, Name, Note, Scope
from muniment.models.instants import DAY, EndTime, Time
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary, Tier, Word

PAYLOAD_TYPE = "application/vnd.muniment.packet.v1+json"
DEFAULT_BUDGET = 2_000


class ReturnContract(Value):
    may_return: tuple[str, ...] = ("used", "claims", "edges", "trace")
    proposals_allowed: bool = True
    promotion_required: Literal[True] = True
    human_review_required: bool = True
    trace_required: bool = False
    forbidden: tuple[str, ...] = ()


class Affinity(Value):
    """How near in meaning a model found some memories to the purpose. The ledger cannot give this back."""

    model: str
    scores: dict[str, int]


class PacketRequest(Value):
    purpose: Note
    recipient: ActorName
    scope: Scope = ""
    boundary: Boundary = Boundary.INTERNAL
    branch: Name = ""
    budget: int = Field(DEFAULT_BUDGET, ge=1, le=1_000_000)
    max_bytes: int | None = Field(None, ge=1, le=2**31)
    as_of: EndTime = None
    valid_at: EndTime = None
    lifetime: int = Field(DAY, ge=0, le=36_500 * DAY)
    """Milliseconds from issue to expiry."""
    allow_incomplete: bool = False
    """An agent gets what fits of the must-keep items; a person gets a refusal."""
    return_contract: ReturnContract = ReturnContract()


class Versions(Value):
    """A released version of any of these never changes."""

    policy: str
    ranker: str
    renderer: str
    counter: str


class Basis(Value):
    """Everything that a packet is a function of."""

    workspace: str
    snapshot: Heads
    request: PacketRequest
    as_of: Time
    valid_at: Time
    versions: Versions
    last_sync: Time | None = None
    affinity: Affinity | None = None


class Placement(Value):
    id: str
    tier: Tier
    short: bool = False


class Exclusion(Value):
    reason: Literal["over_budget", "must_keep_over_budget", "withheld", "narrower_scope"]
    why: str
    count: int | None = None
    ids: tuple[str, ...] = ()


class Manifest(Basis):
    """Holds no memory text. Its hash is the packet's id."""

    omission_policy: str
    invalidated_by: str
    items: tuple[Placement, ...]
    exclusions: tuple[Exclusion, ...]
    complete: bool
    trace: str
    text: str
    """A hash of the text above the closing line, salted so that erased items stay unguessable."""


class Item(Record):
    tier: Tier


class Packet(Value):
    id: str
    text: str
    tokens: int
    complete: bool
    items: tuple[Item, ...]
    exclusions: tuple[Exclusion, ...]
    manifest: Manifest


class Approval(Value):
    """Proves one item's decision, and nothing about the rest of its batch."""

    item: str
    salt: str
    events: tuple[Exhibit, ...]


class Issuance(Value):
    """The body of a receipt."""

    manifest: Manifest
    issued_at: Time
    expires_at: Time


class Payload(Packet):
    """What the device signs."""

    return_contract: ReturnContract
    issued_at: Time
    expires_at: Time
    approvals: tuple[Approval, ...]
    authority: tuple[Exhibit, ...]
    """The events that lead from the workspace's root key to the signing device and the approving reviewers."""


class TrustRoot(Value):
    """What a verifier pins beforehand."""

    workspace: str
    root: str
    events: tuple[Exhibit, ...] = ()
    """Changes of membership known when it was exported, revocations included."""


class Verdict(Value):
    """None is "unknown"."""

    authentic: bool | None
    current: bool | None
    reproducible: bool | None
    notes: tuple[str, ...] = ()


class ReplayResult(Word):
    IDENTICAL = "identical"
    REDACTED = "redacted"
    DIVERGED = "diverged"


class Replay(Value):
    result: ReplayResult
    causes: tuple[str, ...] = ()
