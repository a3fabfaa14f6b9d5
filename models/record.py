"""A record is a memory as users' scripts see it. This is also the native import format."""

from pydantic import Field

from muniment.models.instants import EndTime, StartTime
from muniment.models.memories.claim import Claimed, Heard, Reference
from muniment.models.memories.conditions import ALWAYS, AppliesWhen
from muniment.models.value import Value
from muniment.models.vocabulary import (
    Boundary,
    BranchStatus,
    EpistemicStatus,
    Flag,
    Guard,
    Kind,
    Level,
    PromotionState,
    Standing,
    Trust,
    TruthClass,
)


class Provenance(Value):
    source: str = ""
    author: str = ""
    recorded_at: StartTime = None
    trust: Trust = Trust.UNKNOWN
    evidence: str = ""
    packet_id: str | None = None
    heard: Heard | None = Field(None, exclude_if=lambda heard: heard is None)


class ValidTime(Value):
    start: StartTime = Field(None, alias="from")
    end: EndTime = Field(None, alias="to")
    """This is the last instant at which it holds."""


class TransactionTime(Value):
    recorded_at: StartTime = None
    promoted_at: StartTime = None


class Record(Value):
    id: str = ""
    object_id: str = ""
    version: str = ""
    content: str
    short_form: str = ""
    kind: Kind = Kind.FACT
    truth_class: TruthClass = TruthClass.SOURCE
    epistemic_status: EpistemicStatus = EpistemicStatus.FACT
    promotion_state: PromotionState = PromotionState.PROPOSED
    confidence: Level = Level.MEDIUM
    stakes: Level = Level.MEDIUM
    must_keep: bool = False
    in_force: bool = False
    standing: Standing = Standing.PENDING
    scope: str = ""
    boundary: Boundary = Boundary.INTERNAL
    branch: str = ""
    branch_status: BranchStatus = BranchStatus.CANONICAL
    provenance: Provenance = Provenance()
    valid_time: ValidTime = ValidTime()
    transaction_time: TransactionTime = TransactionTime()
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    edges: tuple[Reference, ...] = ()
    unresolved: tuple[Reference, ...] = ()
    reopen_conditions: str = ""
    review_by: EndTime = None
    """The policy sets this where nobody typed a reopen condition; `reopen_conditions` then states it."""
    use_guidance: str = ""
    applies_when: AppliesWhen = ALWAYS
    guard: Guard = Guard.REMIND
    tags: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    repeats: int = 0
    decided_by: str | None = None
    approved_by: tuple[str, ...] = ()
    """These are the people whose approval of this version stands."""
    rule: str | None = None
    """This is the delegated rule that promoted it, if no person has looked at it."""
    cooled: bool = False
    claimed: Claimed = Claimed()
