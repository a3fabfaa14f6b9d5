"""This is the one home of which decisions a memory allows, and of the facts that record one.

Actions call `require_allowed`. A door that offers decisions asks `allowed_for`, and derives nothing itself.
"""

from collections.abc import Collection

from muniment.app.governance import policy
from muniment.app.governance.statement import commit_claim
from muniment.models.errors import Refused
from muniment.models.instants import Instant
from muniment.models.ledger.facts import Decided
from muniment.models.memories.memory import LIVE, UNDECIDED, Memory
from muniment.models.record import Record
from muniment.models.vocabulary import Disposition, Flag, Standing, Word


class Change(Word):
    """A reviewer can also do these things to a memory, which are not dispositions."""

    EDIT = "edit"
    ADJUST = "adjust"
    """Set its must-keep, guard, scope or boundary, or renew it, without reading it as a proposal."""
    PUT_FORWARD = "put_forward"
    ERASE = "erase"


_REJECTED = {Standing.REJECTED, Standing.RULED_OUT}
_ALLOWED_FROM: dict[Disposition | Change, Collection[Standing]] = {
    Disposition.PROMOTE: LIVE | _REJECTED,
    Disposition.REJECT: UNDECIDED | _REJECTED,
    Disposition.MERGE: LIVE,
    Disposition.ESCALATE: UNDECIDED - {Standing.DISPUTED},
    Disposition.DEFER: UNDECIDED - {Standing.DISPUTED},
    Disposition.RETIRE: {Standing.CONFIRMED, Standing.DISPUTED},
    Disposition.RETRACT: {Standing.CONFIRMED, Standing.DISPUTED, Standing.SUPERSEDED, Standing.RETIRED},
    Change.EDIT: LIVE,
    Change.ADJUST: {Standing.CONFIRMED},
    Change.PUT_FORWARD: {Standing.DERIVED},
    Change.ERASE: set(Standing) - {Standing.ERASED},
}
_AS_STORED = {
    Standing.LAPSED: Standing.PENDING,
    Standing.SCHEDULED: Standing.CONFIRMED,
    Standing.EXPIRED: Standing.CONFIRMED,
}
_INSTEAD = {
    Standing.CONFIRMED: "Retire it if it is no longer true, or retract it if it never was.",
    Standing.SUPERSEDED: "Decide on its successor {successors}, or undo the supersession.",
}
_SERVED = frozenset({Disposition.PROMOTE, Disposition.RETIRE})


def is_repeat(memory: Memory, wanted: Decided) -> bool:
    """Repeating a disposition changes nothing."""
    if len(memory.rulings) != 1 or memory.standing in (Standing.DISPUTED, Standing.SUPERSEDED) or memory.rule:
        return False
    had = memory.rulings[0].facts
    if had.ruled_out and wanted.disposition is Disposition.REJECT:
        return True
    return all(
        getattr(had, name) == getattr(wanted, name)
        for name in ("disposition", "must_keep", "guard", "ruled_out", "until", "to")
    )


def allowed_for(record: Record) -> frozenset[Disposition | Change]:
    """Return what may be decided on a record. What it meant to replace must still be there for it to be edited."""
    standing = _AS_STORED.get(record.standing, record.standing)
    allowed = frozenset(each for each in _ALLOWED_FROM if _allows(standing, each, by_rule=bool(record.rule)))
    return allowed - {Change.EDIT} if Flag.TARGET_CHANGED in record.flags else allowed


def require_allowed(memory: Memory, decision: Disposition | Change) -> None:
    if memory.erased:
        raise Refused(f"{memory.id} was erased.", "Propose it again if it is still wanted.")
    if not _allows(memory.standing, decision, by_rule=bool(memory.rule)):
        pending = memory.standing in UNDECIDED
        remedy = "Promote or reject it." if pending else _INSTEAD.get(memory.standing, "Undo that decision first.")
        remedy = remedy.format(successors=" or ".join(memory.successors))
        raise Refused(f"You cannot {decision.label} {memory.id}: it is {memory.standing.label}.", remedy)


def _allows(standing: Standing, decision: Disposition | Change, *, by_rule: bool) -> bool:
    """What a rule promoted is still open to everything that a person could have said of the proposal."""
    as_proposal = by_rule and standing is Standing.CONFIRMED and Standing.PENDING in _ALLOWED_FROM[decision]
    return as_proposal or standing in _ALLOWED_FROM[decision]


def completed(wanted: Decided, memory: Memory, salt: bytes, now: Instant) -> Decided:
    """Return the reviewer's choice, with what ties it to this version and to the decisions that it replaces."""
    served = wanted.disposition in _SERVED
    promoted_at = memory.promoted_at or (now if served else None)
    promoting = wanted.disposition is Disposition.PROMOTE
    review_by = (wanted.review_by or policy.review_date(memory.wording, now)) if promoting else None
    return wanted.but(
        after=memory.decisions,
        statement=commit_claim(memory.wording, salt) if served or wanted.ruled_out else None,
        promoted_at=promoted_at if served or wanted.disposition in (Disposition.RETRACT, Disposition.MERGE) else None,
        review_by=review_by,
    )
