"""These rules say what a bulk decision leaves: whatever has more than its row shows, or bears on another memory."""

from muniment.app.governance.progress_notes import is_progress_note
from muniment.models.record import Record
from muniment.models.review.inbox import InboxItem, Likeness, Neighbour, Objection
from muniment.models.vocabulary import Boundary, BranchStatus, Relation

_LINKS_THAT_SHAPE_PACKETS = (Relation.SUPERSEDES, Relation.CONTRADICTS, Relation.DEPENDS_ON)
_LONGEST_SOURCE = 200


def against_rejecting(item: InboxItem) -> Objection | None:
    """A looping agent's repetitions may go, since the first of them stays in Needs you."""
    return Objection(reasons=item.reasons) if item.reasons and not item.follows else None


def against_promoting(item: InboxItem) -> Objection | None:
    if item.reasons:
        return Objection(reasons=item.reasons)
    if unshown := beyond_its_row(item):
        return Objection(unshown=unshown)
    if is_progress_note(item):
        return Objection(progress_note=True)
    return next((Objection(neighbour=each) for each in item.neighbours if _holds_back(each)), None)


def beyond_its_row(record: Record) -> tuple[str, ...]:
    """Name the served text and the reach that a record has beyond the kind, scope, source and content of its row."""
    valid, recorded_at = record.valid_time, record.transaction_time.recorded_at or 0
    has = {
        "a short form": record.short_form,
        "guidance on its use": record.use_guidance,
        "a reason to revisit it": record.reopen_conditions and not record.review_by,
        "a condition": record.applies_when,
        "a boundary of its own": record.boundary is not Boundary.INTERNAL,
        "dates": valid.end is not None or (valid.start or 0) > recorded_at,
        "a branch": record.branch_status is not BranchStatus.CANONICAL,
        "links": any(edge.type in _LINKS_THAT_SHAPE_PACKETS for edge in record.edges),
        "a long source": len(record.provenance.source) > _LONGEST_SOURCE,
    }
    return tuple(name for name, present in has.items() if present)


def _holds_back(neighbour: Neighbour) -> bool:
    """Of several proposals that say the same, the one that is listed first may be promoted."""
    if neighbour.relation is Likeness.DUPLICATE:
        return not neighbour.listed_later
    return neighbour.relation is not Likeness.RELATED
