"""This action renames a project. A version's scope never changes, so what still matters moves as new versions."""

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.actions.review.writing import copy_of, restate, revise
from muniment.app.actions.serving import projects
from muniment.app.store.memories import tracked
from muniment.app.store.packets.activity import ids_within
from muniment.models.errors import BadInput
from muniment.models.memories.memory import LIVE, Memory
from muniment.models.progress import Progress, silent
from muniment.models.scopes import parse_scope
from muniment.models.vocabulary import Disposition, Standing

_MOVED = (LIVE | {Standing.RULED_OUT}) - {Standing.DISPUTED}


def rename_project(reviewer: Reviewer, old: str, new: str, progress: Progress = silent) -> Outcome:
    """`changed` holds the ids that were moved from. Naming another project joins the two."""
    old, new = parse_scope(old), parse_scope(new)
    if not new:
        raise BadInput("A project needs a name.", "Give one, such as shop or shop/api.")
    with review_transaction(reviewer, f"The project {old} is now {new}.", progress) as review:
        projects.rename(review.change, old, new)
        tracked.rename_scope(review.change, old, new)
        within = review.change.memories(ids_within(review.change, old) if old != new else ())
        live = [each.id for each in within if each.standing in _MOVED]
        return review.each(live, lambda memory: _move(review, memory, new + memory.wording.scope.removeprefix(old)))


def _move(review: ReviewTransaction, memory: Memory, scope: str) -> None:
    """Moving decides nothing: a proposal stays a proposal, and its author's."""
    if memory.standing is Standing.CONFIRMED:
        revise(review, memory, {"scope": scope}, None)
    elif memory.standing is Standing.RULED_OUT:
        review.rule(review.change.get(copy_of(review, memory, {"scope": scope})), Disposition.REJECT, ruled_out=True)
    else:
        restate(review, memory, {"scope": scope})
