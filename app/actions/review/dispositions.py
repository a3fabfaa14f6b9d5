"""The reviewer's verbs. Each is one recorded decision."""

from collections.abc import Sequence

from muniment.app.actions.intake.links import require_distinct
from muniment.app.actions.review.retirement import accept_retirement
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.governance import policy, transitions
from muniment.app.governance.guards import default_guard
from muniment.app.governance.records import changed_targets
from muniment.app.governance.succession import accepted, newest_versions
from muniment.models.errors import BadInput, Refused
from muniment.models.instants import Instant
from muniment.models.memories.memory import LIVE, UNDECIDED, Memory
from muniment.models.progress import Progress, silent
from muniment.models.vocabulary import Disposition, Guard, PromotionState, Relation, Standing


def promote(
    reviewer: Reviewer,
    ids: Sequence[str],
    *,
    must_keep: bool | None = None,
    reason: str = "",
    progress: Progress = silent,
) -> Outcome:
    """Put these in force, and confirm the links proposed with them. On a memory in force it sets must-keep."""
    with review_transaction(reviewer, reason, progress) as review:
        return review.each(ids, lambda memory: put_in_force(review, _unrivalled(memory), must_keep))


def keep_both(
    reviewer: Reviewer, new: str, other: str, *, contradict: bool, must_keep: bool | None = None, reason: str = ""
) -> Outcome:
    """Promote one beside the other, on the record that they contradict each other or that they are compatible."""
    with review_transaction(reviewer, reason) as review:
        beside = review.change.get(other)

        def decide(memory: Memory) -> None:
            require_distinct(_unrivalled(memory), beside)
            transitions.require_allowed(memory, Disposition.PROMOTE)
            stale = changed_targets(memory, review.change.memory)
            for link in memory.outgoing(Relation.SUPERSEDES):
                if link.target == beside.id or link.target in stale:
                    review.link(memory, Relation.SUPERSEDES, link.target, confirmed=False)
            review.link(memory, Relation.CONTRADICTS, beside.id, confirmed=contradict)
            put_in_force(review, review.change.get(memory.id), must_keep)

        return review.each([new], decide)


def supersede(reviewer: Reviewer, old: str, new: str, *, must_keep: bool | None = None, reason: str = "") -> Outcome:
    with review_transaction(reviewer, reason) as review:
        replaced = review.change.get(old)
        return review.each([new], lambda memory: replace(review, replaced, memory, must_keep))


def reject(
    reviewer: Reviewer, ids: Sequence[str], *, ruled_out: bool = False, reason: str = "", progress: Progress = silent
) -> Outcome:
    """What is `ruled_out` goes into packets as such, so that agents stop suggesting it."""
    return _rule(reviewer, ids, Disposition.REJECT, reason, progress, ruled_out=ruled_out)


def merge(reviewer: Reviewer, duplicate: str, into: str, *, reason: str = "") -> Outcome:
    with review_transaction(reviewer, reason) as review:
        kept = review.change.get(into)

        def decide(memory: Memory) -> None:
            require_distinct(memory, kept)
            if kept.erased or kept.standing not in LIVE:
                raise Refused(f"{kept.id} is neither in force nor pending.", "Merge into a memory that is.")
            review.rule(memory, Disposition.MERGE, to=kept.id)

        return review.each([duplicate], decide)


def escalate(reviewer: Reviewer, ids: Sequence[str], *, to: str | None = None, reason: str = "") -> Outcome:
    """`to` is a member's id."""
    return _rule(reviewer, ids, Disposition.ESCALATE, reason, to=to)


def defer(reviewer: Reviewer, ids: Sequence[str], *, until: Instant | None = None, reason: str = "") -> Outcome:
    if until is not None and until < reviewer.workspace.world.clock():
        raise BadInput("That date has already passed.", "Give a later one, or none.")
    return _rule(reviewer, ids, Disposition.DEFER, reason, until=until)


def retire(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "") -> Outcome:
    """It was true, and has no successor."""
    return _rule(reviewer, ids, Disposition.RETIRE, reason)


def retract(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "") -> Outcome:
    """It was never true."""
    return _rule(reviewer, ids, Disposition.RETRACT, reason)


def put_in_force(review: ReviewTransaction, memory: Memory, must_keep: bool | None, guard: Guard | None = None) -> None:
    if memory.claim and memory.claim.retires:
        accept_retirement(review, memory)
        return
    require_same_targets(review, memory)
    proposed = [link for link in memory.outgoing() if link.state is PromotionState.PROPOSED]
    replaced = review.change.memories(link.target for link in proposed if link.relation is Relation.SUPERSEDES)
    if must_keep is None:
        inherited = any(each.must_keep for each in replaced)
        chosen = accepted(memory) or memory.standing is Standing.APPROVED_ONCE
        must_keep = memory.must_keep if chosen else inherited or policy.preselect_must_keep(memory.wording)
    was_undecided = memory.standing is not Standing.CONFIRMED
    guard = guard or default_guard(memory, review.change.memory)
    review.rule(memory, Disposition.PROMOTE, must_keep=must_keep, guard=guard)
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


def replace(review: ReviewTransaction, old: Memory, new: Memory, must_keep: bool | None) -> None:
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
    if must_keep is None and old.must_keep:
        must_keep = True
    review.link(new, Relation.SUPERSEDES, old.id, confirmed=True)
    put_in_force(review, change.get(new.id), must_keep)


def _rule(
    reviewer: Reviewer,
    ids: Sequence[str],
    disposition: Disposition,
    reason: str,
    progress: Progress = silent,
    **details: object,
) -> Outcome:
    with review_transaction(reviewer, reason, progress) as review:
        return review.each(ids, lambda memory: review.rule(memory, disposition, **details))


def _unrivalled(memory: Memory) -> Memory:
    """Promoting a rival successor once more would leave its dispute as it is."""
    if memory.rivals:
        remedy = f"Run `muniment settle {memory.id}` to keep it alone, or name several to keep."
        raise Refused(f"{memory.id} is in dispute with {', '.join(memory.rivals)}.", remedy)
    return memory
