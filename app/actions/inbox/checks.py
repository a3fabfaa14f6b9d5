"""These actions list the memories that have come back for a check."""

from collections.abc import Mapping, Sequence

from muniment.app.actions.workspace import Workspace
from muniment.app.governance import staleness
from muniment.app.packets.terms import terms
from muniment.app.store.memories import lookups
from muniment.app.store.memories.tracked import LostAnchor, lost_anchors
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.memories.memory import Memory
from muniment.models.review.checks import Cause, Due, Occasion
from muniment.models.scopes import overlaps

# How conditions are introduced, as against what they wait for.
_LEAD_IN = frozenset(terms("if once after until unless whenever should ever revisit reopen review reconsider again"))
_FEWEST_TERMS = 2


def due(workspace: Workspace) -> list[Due]:
    with workspace.reading() as view:
        return due_in(view)


def due_in(view: ReadTransaction) -> list[Due]:
    """Return the highest stakes first, and then those that have waited longest."""
    lost = lost_anchors(view)
    candidates = {memory.id: memory for memory in (*lookups.maybe_due(view), *view.memories(lost))}
    found = [(memory, causes) for memory in candidates.values() if (causes := _causes(view, memory, lost))]
    found.sort(key=lambda pair: (-pair[0].wording.stakes.rank, min(cause.since for cause in pair[1]), pair[0].id))
    return [
        Due(id=memory.id, content=memory.wording.content, scope=memory.wording.scope, causes=causes)
        for memory, causes in found
    ]


def causes_of(view: ReadTransaction, memory: Memory) -> tuple[Cause, ...]:
    """Return why a memory is due for a check, or nothing if it is not."""
    return _causes(view, memory, lost_anchors(view))


def _causes(view: ReadTransaction, memory: Memory, lost: Mapping[str, Sequence[LostAnchor]]) -> tuple[Cause, ...]:
    anchors = (
        Cause(occasion=Occasion.ANCHOR, why=each.why, since=each.since, memory=each.correction, mark=each.occasion)
        for each in lost.get(memory.id, ())
    )
    return (*anchors, *staleness.causes(memory, view.memory, view.now, _matching_its_condition(view, memory)))


def _matching_its_condition(view: ReadTransaction, memory: Memory) -> list[Memory]:
    claim = memory.claim
    if claim is None or len(awaited := set(terms(claim.reopen_conditions)) - _LEAD_IN) < _FEWEST_TERMS:
        return []
    return [
        other
        for other in lookups.in_force_with(view, awaited, memory.promoted_at or 0)
        if overlaps(other.wording.scope, claim.scope)
    ]
