"""This action renames a project. A version's scope never changes, so what still matters moves as new versions."""

from collections.abc import Sequence
from functools import partial

from muniment.app.actions.review.project_names import rename_here
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.actions.review.writing import copy_of, restate, revise
from muniment.app.governance.two_person import covers, policies_over
from muniment.app.store.packets.activity import ids_within
from muniment.models.errors import BadInput, Refused
from muniment.models.memories.claim import Claim
from muniment.models.memories.memory import LIVE, Memory
from muniment.models.progress import Progress, silent
from muniment.models.scopes import parse_scope, renamed
from muniment.models.vocabulary import Disposition, Level, Standing

_MOVED = (LIVE | {Standing.RULED_OUT}) - {Standing.DISPUTED}


def rename_project(reviewer: Reviewer, old: str, new: str, progress: Progress = silent) -> Outcome:
    """`changed` holds the ids that were moved from. Naming another project joins the two."""
    old, new = parse_scope(old), parse_scope(new)
    if not new:
        raise BadInput("A project needs a name.", "Give one, such as shop or shop/api.")
    with review_transaction(reviewer, f"The project {old} is now {new}.", progress) as review:
        rename_here(review.change, review.batch, old, new)
        within = review.change.memories(ids_within(review.change, old) if old != new else ())
        live = [each.id for each in within if each.standing in _MOVED]
        if _two_people_matter(review, old, new, within):
            raise Refused(
                f"The two-person policy covers {old} or {new}. After a rename, agents would lack its memory until a "
                "second reviewer approved it all again, or the policy would no longer hold there.",
                "Have an owner lift the policy, rename the project, and then set the policy again.",
            )
        return review.each(live, lambda memory: _move(review, memory, renamed(memory.wording.scope, old, new)))


def _two_people_matter(review: ReviewTransaction, old: str, new: str, within: Sequence[Memory]) -> bool:
    roster = review.change.roster
    covered = partial(covers, roster, policies_over(roster))
    gravest = Claim(content="any", author="any", stakes=Level.HIGH)
    held = [each.wording for each in within if each.standing is Standing.CONFIRMED]
    would_wait = any(covered(each) or covered(each.but(scope=renamed(each.scope, old, new))) for each in held)
    return would_wait or (covered(gravest.but(scope=old)) and not covered(gravest.but(scope=new)))


def _move(review: ReviewTransaction, memory: Memory, scope: str) -> None:
    """Moving decides nothing: a proposal stays a proposal, and its author's."""
    if memory.standing is Standing.CONFIRMED:
        revise(review, memory, {"scope": scope}, None)
    elif memory.standing is Standing.RULED_OUT:
        review.rule(review.change.get(copy_of(review, memory, {"scope": scope})), Disposition.REJECT, ruled_out=True)
    else:
        restate(review, memory, {"scope": scope})
