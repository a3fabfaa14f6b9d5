"""Which disposition may follow which standing, and the facts that record it."""

from muniment.app.governance import policy
from muniment.app.governance.statement import commit_claim
from muniment.models.errors import Refused
from muniment.models.instants import Instant
from muniment.models.ledger.facts import Decided
from muniment.models.memories.memory import LIVE, UNDECIDED, Memory
from muniment.models.vocabulary import Disposition, Standing

_REJECTED = {Standing.REJECTED, Standing.RULED_OUT}
_ALLOWED_FROM = {
    Disposition.PROMOTE: LIVE | _REJECTED,
    Disposition.REJECT: UNDECIDED | _REJECTED,
    Disposition.MERGE: LIVE,
    Disposition.ESCALATE: UNDECIDED - {Standing.DISPUTED},
    Disposition.DEFER: UNDECIDED - {Standing.DISPUTED},
    Disposition.RETIRE: {Standing.CONFIRMED, Standing.DISPUTED},
    Disposition.RETRACT: {Standing.CONFIRMED, Standing.DISPUTED, Standing.SUPERSEDED, Standing.RETIRED},
}
_INSTEAD = {
    Standing.CONFIRMED: "Retire it if it is no longer true, or retract it if it never was.",
    Standing.SUPERSEDED: "Decide on its successor, or undo the supersession.",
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


def require_allowed(memory: Memory, disposition: Disposition) -> None:
    if memory.erased:
        raise Refused(f"{memory.id} was erased.", "Propose it again if it is still wanted.")
    # What a rule promoted is still open to everything that a person could have said of the proposal.
    by_rule = memory.rule and memory.standing is Standing.CONFIRMED and Standing.PENDING in _ALLOWED_FROM[disposition]
    if memory.standing not in _ALLOWED_FROM[disposition] and not by_rule:
        pending = memory.standing in UNDECIDED
        remedy = "Promote or reject it." if pending else _INSTEAD.get(memory.standing, "Undo that decision first.")
        raise Refused(f"You cannot {disposition} {memory.id}: it is {memory.standing.label}.", remedy)


def completed(wanted: Decided, memory: Memory, salt: bytes, now: Instant) -> Decided:
    """The reviewer's choice, with what ties it to this version and to the decisions that it replaces."""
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
