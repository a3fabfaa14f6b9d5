"""These values are a packet's three layers (text, manifest, issuance) and the request that determines them."""

from operator import not_
from typing import Literal, Self

from pydantic import Field

from muniment.models.fields import ActorName, Name, Names, Note, Scope
from muniment.models.instants import DAY, EndTime, Time
from muniment.models.ledger.events import Clock, Exhibit, Heads
from muniment.models.packets.moments import Drawn, Moment, Notice
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary, Tier, Word

PAYLOAD_TYPE = "application/vnd.muniment.packet.v1+json"
DEFAULT_BUDGET = 2_000


class Format(Word):
    TEXT = "text"
    SEED = "seed"


class ReturnContract(Value):
    may_return: tuple[str, ...] = ("used", "claims", "edges", "trace")
    proposals_allowed: bool = True
    promotion_required: Literal[True] = True
    human_review_required: bool = True
    trace_required: bool = False
    forbidden: tuple[str, ...] = ()
    """Each is a kind, a relation, a part of a return, or else words that must not occur in one."""

    def stricter(self, other: "ReturnContract") -> Self:
        """Return the contract that allows only what both do."""
        return self.but(
            may_return=tuple(part for part in self.may_return if part in other.may_return),
            proposals_allowed=self.proposals_allowed and other.proposals_allowed,
            human_review_required=self.human_review_required or other.human_review_required,
            trace_required=self.trace_required or other.trace_required,
            forbidden=tuple(dict.fromkeys(self.forbidden + other.forbidden)),
        )


class Affinity(Value):
    """A model found these memories so near in meaning to the purpose. The ledger cannot give this back."""

    model: str
    scores: dict[str, int]


class ChangedFile(Value):
    how: str
    path: str


class Observed(Value):
    """Git said this of a working tree. Nobody reviewed it, and the ledger cannot give it back."""

    branch: str = ""
    commits: tuple[str, ...] = ()
    """The newest comes first."""
    files: tuple[ChangedFile, ...] = ()
    changed: int = 0
    """So many files differ from the last commit; `files` has the first few."""


class SeedSetting(Value):
    folder: str
    """The seed's own folder is made in this one."""
    observed: Observed | None = None


class Descent(Value):
    depth: int
    """It is 1 if its parent has no parent."""
    items: tuple[str, ...]
    """It may draw only on these, which are those of its parent's items that are still eligible."""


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
    """The packet expires this many milliseconds after its issue."""
    allow_incomplete: bool = False
    """An agent gets what fits of the must-keep items; a person gets a refusal."""
    return_contract: ReturnContract = ReturnContract()
    format: Format = Format.TEXT
    parent: Name = ""
    """This is the id of a packet that this one may only narrow."""
    skip: tuple[str, ...] = ()
    """The recipient already holds these memories. One is sent all the same if it is a side of a conflict."""
    moment: Moment = Field(Moment.ASKED, exclude_if=lambda moment: moment is Moment.ASKED)
    paths: Names = Field((), exclude_if=not_)
    """The recipient is about to work on these files, named from the repository's root."""


class Versions(Value):
    """A released version of any of these never changes."""

    policy: str
    ranker: str
    renderer: str
    counter: str


class Basis(Value):
    """A basis is everything that a packet is a function of."""

    workspace: str
    snapshot: Heads
    request: PacketRequest
    as_of: Time
    valid_at: Time
    versions: Versions
    last_sync: Time | None = None
    affinity: Affinity | None = None
    descent: Descent | None = None
    seed: SeedSetting | None = None
    drawn: Drawn | None = Field(None, exclude_if=not_)
    notices: tuple[Notice, ...] = Field((), exclude_if=not_)
    unanchored: tuple[str, ...] = Field((), exclude_if=not_)
    """These memories name something that has gone from their repository, and no reviewer has checked them since."""
    boundaries_at: Heads | None = Field(None, exclude_if=not_)
    """A packet about the past obeys the boundaries of this later snapshot, if one has since risen above its own."""


class Placement(Value):
    id: str
    tier: Tier
    short: bool = False


class Exclusion(Value):
    reason: Literal[
        "over_budget",
        "must_keep_over_budget",
        "withheld",
        "narrower_scope",
        "beyond_parent",
        "already_held",
        "conditional",
    ]
    why: str
    count: int | None = None
    ids: tuple[str, ...] = ()


class Manifest(Basis):
    """A manifest holds no memory text. The hash of its JSON is the packet's id.

    So a field added later, here or in any part, must stay out of the JSON at its default: `Field(exclude_if=...)`.
    """

    omission_policy: str
    invalidated_by: str
    items: tuple[Placement, ...]
    exclusions: tuple[Exclusion, ...]
    complete: bool
    trace: str
    text: str
    """This is a hash of the text above the closing line, salted so that erased items stay unguessable."""

    @property
    def basis(self) -> Basis:
        """Return what the packet can be made from again."""
        return Basis(**{name: getattr(self, name) for name in Basis.model_fields})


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
    """An approval proves one item's decision, and nothing about the rest of its batch."""

    item: str
    salt: str
    events: tuple[Exhibit, ...]


class Issuance(Value):
    """This is the body of a receipt, which every member keeps.

    The manifest is far larger, and stays with the issuer.
    """

    request: PacketRequest
    items: tuple[str, ...]
    descent: Descent | None = None
    last_review: Clock
    """This is the latest clock in any reviewer's event that the issuer held."""
    issued_at: Time
    expires_at: Time
    listing: bool = Field(False, exclude_if=lambda listing: not listing)
    """The items were read through a drop-in, so there is no packet text and no manifest."""


class Payload(Packet):
    """The device signs this."""

    return_contract: ReturnContract
    issued_at: Time
    expires_at: Time
    approvals: tuple[Approval, ...]
    authority: tuple[Exhibit, ...]
    """These events lead from the workspace's root key to the signing device and the approving reviewers."""


class TrustRoot(Value):
    """A verifier pins this beforehand."""

    workspace: str
    root: str
    events: tuple[Exhibit, ...] = ()
    """These changes of membership, revocations included, were known when it was exported."""


class Verdict(Value):
    """None stands for "unknown"."""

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
