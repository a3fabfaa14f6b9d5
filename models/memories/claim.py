"""A proposer hands over a draft, and the gate makes an immutable claim of it."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, ModelWrapValidatorHandler, model_validator

from muniment.models.fields import MAX_LIST, Content, Evidence, Name, Names, Note, Scope
from muniment.models.instants import EndTime, StartTime, assumed_utc, iso
from muniment.models.memories.conditions import ALWAYS, CONDITION_FIELDS, AppliesWhen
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
    Relation,
    Trust,
    TruthClass,
    Word,
)

PROSE = ("content", "short_form", "source", "evidence", "reopen_conditions", "use_guidance")
"""These fields of a wording hold free text."""


class Reference(Value):
    """This is a link as a proposer wrote it. `to` is any spelling of an id, and may name nothing."""

    type: Relation
    to: Name
    promotion_state: PromotionState | None = None


class Claimed(Value):
    """A proposal said this of itself, and we cannot check it. It is recorded, shown, and never believed."""

    id: Name = ""
    author: Name = ""
    recorded_at: StartTime = None
    promoted_at: StartTime = None
    promotion_state: PromotionState | None = None
    standing: Name = ""
    must_keep: bool | None = None
    guard: Guard | None = Field(None, exclude_if=lambda guard: guard is None)
    review_by: EndTime = None
    gave_stakes: bool = Field(False, exclude_if=lambda gave: not gave)
    """The file stated the stakes itself, so they are no importer's guess."""


class Wording(Value):
    """This is the part of a memory that its proposer chooses."""

    content: Content
    short_form: Note = ""
    kind: Kind = Kind.FACT
    truth_class: TruthClass | None = None
    epistemic_status: EpistemicStatus | None = None
    confidence: Level = Level.MEDIUM
    stakes: Level = Level.MEDIUM
    scope: Scope = ""
    boundary: Boundary = Boundary.INTERNAL
    branch: Name = ""
    branch_status: BranchStatus = BranchStatus.CANONICAL
    object_id: Name = ""
    version: Name = ""
    source: Note = ""
    evidence: Evidence = ""
    trust: Trust = Trust.UNKNOWN
    packet_id: Name = ""
    valid_from: StartTime = None
    valid_to: EndTime = None
    reopen_conditions: Note = ""
    use_guidance: Note = ""
    applies_when: AppliesWhen = ALWAYS
    tags: Names = ()
    claimed: Claimed = Claimed()


class Draft(Wording):
    """A draft is a proposal on its way to the gate."""

    references: tuple[Reference, ...] = Field((), max_length=MAX_LIST)
    derived: bool = False
    """It was extracted from a source, and is kept out of the inbox until someone puts it forward."""
    flags: tuple[Flag, ...] = ()
    """These tell the reviewer how the draft was read."""
    remarks: tuple[str, ...] = ()
    """These tell the proposer how the draft was read. They go on the receipt, and are never stored."""

    @model_validator(mode="before")
    @classmethod
    def _gathers_its_condition(cls, given: Any) -> Any:
        """Flags, tool arguments and columns are flat, so `paths`, `commands` and `topic` may stand at the top."""
        if isinstance(given, Mapping) and (flat := {name: given[name] for name in CONDITION_FIELDS if name in given}):
            return {**given, "applies_when": flat}
        return given

    @model_validator(mode="wrap")
    @classmethod
    def _says_how_times_were_read(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        draft = validate(given)
        remarks = [
            f"{name} has no time zone, so it was read as UTC: {iso(getattr(draft, name))}. "
            "For local time, add an offset such as +09:00."
            for name in ("valid_from", "valid_to")
            if isinstance(given, dict) and name in given and assumed_utc(given[name])
        ]
        return draft.but(remarks=(*draft.remarks, *remarks)) if remarks else draft

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.valid_from is not None and self.valid_to is not None and self.valid_to < self.valid_from:
            raise ValueError("valid_to is before valid_from")
        return self

    def linked(self, relation: Relation, *targets: str) -> Self:
        added = tuple(Reference.parse({"type": relation, "to": target}) for target in targets)
        return self.but(references=self.references + added)


class Heard(Value):
    """The prompt hook heard a person type these words, which the proposal quotes. Only the gate sets this."""

    person: str
    words: str


class Claim(Wording):
    """A claim is the body of a version. It never changes, and can only be erased."""

    # Making hidden characters visible can lengthen text past the limits of the door.
    content: str
    short_form: str = ""
    source: str = ""
    evidence: str = ""
    reopen_conditions: str = ""
    use_guidance: str = ""
    author: str
    run: str = ""
    """It came with this agent session or import."""
    flags: tuple[Flag, ...] = ()
    unresolved: tuple[Reference, ...] = ()
    heard: Heard | None = Field(None, exclude_if=lambda heard: heard is None)
    retires: bool = False
    """It only asks that what it supersedes be retired, and never holds itself."""


class Repeat(Value):
    """This is the body of a folded repeat."""

    author: str
    echo: bool
    """The proposer had been told this, so saying it again corroborates nothing."""


class Intake(Word):
    PROPOSED = "proposed"
    ALREADY_PENDING = "already_pending"
    ALREADY_KNOWN = "already_known"
    PREVIOUSLY_REJECTED = "previously_rejected"
    WITHDRAWN = "withdrawn"


class Similar(Value):
    id: str
    content: str


class Receipt(Value):
    """A receipt is the answer to a proposal, given only after its commit."""

    id: str
    state: Intake
    flags: tuple[Flag, ...] = ()
    note: str = ""
    """This says anything more that the proposer must know, such as why its text was not saved."""
    similar: tuple[Similar, ...] = Field((), exclude_if=lambda similar: not similar)
    """These are in force, and the proposal may repeat or replace one."""
