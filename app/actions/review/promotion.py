"""Every decision that puts a memory in force, or in the place of another, takes these steps."""

from collections.abc import Sequence

from muniment.app.actions.intake.links import require_distinct
from muniment.app.actions.review.retirement import accept_retirement
from muniment.app.actions.review.transaction import ReviewTransaction
from muniment.app.governance import transitions
from muniment.app.governance.guards import default_guard
from muniment.app.governance.must_keep import at_promotion, is_due
from muniment.app.governance.records import changed_targets
from muniment.app.governance.succession import newest_versions
from muniment.models.errors import Refused
from muniment.models.memories.memory import UNDECIDED, Memory
from muniment.models.review.effects import EffectKind
from muniment.models.vocabulary import Disposition, Guard, PromotionState, Relation, Standing


def put_in_force(
    review: ReviewTransaction,
    memory: Memory,
    must_keep: bool | None,
    guard: Guard | None = None,
    *,
    replacing: Sequence[Memory] = (),
) -> None:
    """Promote a memory, and confirm the links proposed with it. None stands for the default must-keep or guard."""
    if memory.claim and memory.claim.retires:
        accept_retirement(review, memory)
        return
    require_same_targets(review, memory)
    proposed = [link for link in memory.outgoing() if link.state is PromotionState.PROPOSED]
    replaced = review.change.memories(link.target for link in proposed if link.relation is Relation.SUPERSEDES)
    if must_keep is None:
        must_keep = at_promotion(memory, [*replaced, *replacing], review.must_keep_load)
        is_first = memory.promoted_at is None and not memory.rulings
        if not must_keep and is_first and is_due(memory.wording, [*replaced, *replacing]):
            review.tell(EffectKind.NO_ROOM, memory)
    was_undecided = memory.standing is not Standing.CONFIRMED
    guard = guard or default_guard(memory, review.change.memory)
    review.rule(memory, Disposition.PROMOTE, must_keep=must_keep, guard=guard)
    if must_keep:
        review.must_keep_load.add(memory, [*replaced, *replacing])
    successors = {each.id: each.successors for each in replaced}
    for link in proposed if was_undecided else ():
        review.link(memory, link.relation, link.target, confirmed=True, alongside=successors.get(link.target, ()))


def require_same_targets(review: ReviewTransaction, memory: Memory) -> None:
    """A proposal replaces only what it named: what has taken that place since must be named by the reviewer."""
    if memory.standing in UNDECIDED and (stale := changed_targets(memory, review.change.memory)):
        target, newest = next(iter(stale.items()))
        raise Refused(
            f"The target of {memory.id} changed: {target} has since been replaced by {newest[0].id}.",
            f"Compare them, then reject it or run `muniment supersede {newest[0].id} --with {memory.id}`.",
        )


def replace(
    review: ReviewTransaction, old: Memory, new: Memory, must_keep: bool | None, guard: Guard | None = None
) -> None:
    change = review.change
    require_distinct(old, new)
    if new.id in old.successors:
        return
    if new.claim and new.claim.retires:
        accept_retirement(review, new)
        return
    if old.successors:
        newest = newest_versions(old, change.memory)[0]
        raise Refused(f"{old.id} has since been replaced by {newest.id}.", f"Supersede {newest.id} instead.")
    if old.standing.state is PromotionState.REJECTED or old.standing is Standing.MERGED:
        raise Refused(f"{old.id} is {old.standing.label}, so nothing can supersede it.", f"Promote {new.id} alone.")
    transitions.require_allowed(new, Disposition.PROMOTE)

    # Settling a cycle, or reversing an old file's link: whatever leads back to the new version is cut.
    for target in change.get(old.id).predecessors:
        if target == new.id or new.id in review.ancestors([target]):
            review.link(old, Relation.SUPERSEDES, target, confirmed=False)
    for target in changed_targets(new, change.memory):
        review.link(new, Relation.SUPERSEDES, target, confirmed=False)
    review.link(new, Relation.SUPERSEDES, old.id, confirmed=True)
    put_in_force(review, change.get(new.id), must_keep, guard, replacing=[old])
