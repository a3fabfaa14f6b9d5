"""Which proposals a decision on many may take. Whatever may replace, contradict, repeat or revive a memory is left."""

from muniment.models.review.inbox import InboxItem, Likeness, Neighbour, Objection


def against_rejecting(item: InboxItem) -> Objection | None:
    """A looping agent's repetitions may go, since the first of them stays in Needs you."""
    return Objection(reasons=item.reasons) if item.reasons and not item.follows else None


def against_promoting(item: InboxItem) -> Objection | None:
    if item.reasons:
        return Objection(reasons=item.reasons)
    return next((Objection(neighbour=each) for each in item.neighbours if _holds_back(each)), None)


def _holds_back(neighbour: Neighbour) -> bool:
    """Of several proposals that say the same, the one that is listed first may be promoted."""
    if neighbour.relation is Likeness.DUPLICATE:
        return not neighbour.listed_later
    return neighbour.relation is not Likeness.RELATED
