"""These steps carry out a merge by the rule in `governance/merging.py`."""

from collections.abc import Sequence

from muniment.app.actions.intake.links import require_distinct
from muniment.app.actions.review.promotion import put_in_force
from muniment.app.actions.review.transaction import ReviewTransaction
from muniment.app.actions.review.writing import restate, revise
from muniment.app.governance.lineage import merged_into
from muniment.app.governance.merging import Loss, Merger, merger
from muniment.app.governance.transitions import require_allowed
from muniment.models.errors import Refused
from muniment.models.memories.memory import CARRIED_LINKS, LIVE, Memory
from muniment.models.review.effects import EffectKind
from muniment.models.vocabulary import Disposition, Standing


def merge_into(review: ReviewTransaction, duplicate: Memory, survivor: Memory, *, accept_loss: bool) -> None:
    require_distinct(duplicate, survivor)
    if duplicate.standing is Standing.MERGED and merged_into(duplicate) == survivor.id:
        return
    if survivor.erased or survivor.standing not in LIVE or survivor.wording.retires:
        raise Refused(f"{survivor.id} is neither in force nor pending.", "Merge into a memory that is.")
    require_allowed(duplicate, Disposition.MERGE)
    plan = merger(survivor, [duplicate], review.change.now)
    if not accept_loss:
        require_nothing_lost(plan.losses)
    review.rule(duplicate, Disposition.MERGE, to=survivor.id)
    take_over(review, review.change.get(survivor.id), duplicate, plan)


def require_nothing_lost(losses: Sequence[Loss]) -> None:
    if named := [f"{loss.what} of {loss.id}" for loss in losses if loss.in_force]:
        raise Refused(
            f"That would lose {', and '.join(named)}.",
            "Nothing was changed. Keep both, or repeat it with --accept-loss.",
        )


def take_over(review: ReviewTransaction, survivor: Memory, duplicate: Memory, plan: Merger) -> None:
    """Give the survivor all that the plan says, in a new version if it needs one."""
    change = review.change
    if plan.in_force:
        must_keep = plan.must_keep or None
        heir = change.get(revise(review, survivor, plan.changes, must_keep) if plan.changes else survivor.id)
        if heir.standing is not Standing.CONFIRMED or heir.guard is not plan.guard or heir.must_keep < plan.must_keep:
            put_in_force(review, heir, must_keep, plan.guard)
        if review.awaiting_second([heir.id]):
            raise Refused(
                f"What {survivor.id} must become needs a second reviewer's approval.",
                "Nothing was changed. Edit it, have that approved, and then merge.",
            )
        _carry_links(review, duplicate, change.get(heir.id))
    else:
        heir = change.get(restate(review, survivor, plan.changes) if plan.changes else survivor.id)
    promoted = ["being in force"] if plan.in_force and survivor.standing is not Standing.CONFIRMED else []
    kept = ["must-keep"] if plan.must_keep and not survivor.must_keep else []
    if gains := [*promoted, *kept, *plan.gains]:
        review.tell(EffectKind.TAKEN_OVER, heir, after=", ".join(gains))
    if plan.losses:
        review.tell(EffectKind.LEFT_BEHIND, heir, before=", ".join(loss.what for loss in plan.losses))


def _carry_links(review: ReviewTransaction, duplicate: Memory, heir: Memory) -> None:
    """What depended on the duplicate, or conflicted with it, now does so with its heir."""
    for link in duplicate.links:
        other = review.change.memory(link.other(duplicate.id))
        if (
            link.confirmed
            and link.relation in CARRIED_LINKS
            and other
            and other.standing in LIVE
            and other.id != heir.id
        ):
            source, target = (heir, other) if link.source == duplicate.id else (other, heir)
            review.link(source, link.relation, target.id, confirmed=True)
