"""Settling a dispute by saying which of its versions stand."""

from collections.abc import Sequence

from muniment.app.actions.review.dispositions import put_in_force, replace
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, Sitting, sitting
from muniment.models.errors import Refused
from muniment.models.vocabulary import Relation, Standing


def settle(reviewer: Reviewer, keep: Sequence[str], *, reason: str = "") -> Outcome:
    """Put these in force. The first of them supersedes each rival that is not named."""
    with sitting(reviewer, reason) as now:
        change = now.change
        kept = list(dict.fromkeys(change.get(each).id for each in keep))
        first = change.get(kept[0])
        if first.standing is not Standing.DISPUTED:
            raise Refused(f"{first.id} is not in dispute: it is {first.standing.label}.", "See `muniment disputes`.")
        if strangers := [each for each in kept[1:] if each not in first.rivals]:
            raise Refused(f"{strangers[0]} is no rival of {first.id}.", "Settle one dispute at a time.")
        losers = [each for each in first.rivals if each not in kept]
        if not first.rivals:
            put_in_force(now, first, None)
        for rival in losers:
            replace(now, change.get(rival), change.get(first.id), first.must_keep)
        if len(kept) > 1:
            _stand_side_by_side(now, kept)
        return Outcome(decision=now.batch, changed=(*kept, *losers))


def _stand_side_by_side(now: Sitting, kept: Sequence[str]) -> None:
    """Break any cycle through them, then confirm each fork above them as one that was meant."""
    change = now.change
    for each in kept:
        for target in change.get(each).predecessors:
            if target in kept or each in now.ancestors([target]):
                now.link(change.get(each), Relation.SUPERSEDES, target, confirmed=False)
    for fork in change.memories(sorted(now.ancestors(kept))):
        for successor in change.memories(fork.successors[1:]):
            now.link(successor, Relation.SUPERSEDES, fork.id, confirmed=True, alongside=fork.successors)
