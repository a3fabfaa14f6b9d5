"""This action changes where many memories apply, who may see them, and whether they must be kept."""

from collections.abc import Sequence

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.app.actions.review.writing import revise
from muniment.app.governance.transitions import Change, require_allowed
from muniment.models.memories.memory import Memory
from muniment.models.progress import Progress, silent
from muniment.models.vocabulary import Boundary


def adjust(
    reviewer: Reviewer,
    ids: Sequence[str],
    *,
    scope: str | None = None,
    boundary: Boundary | None = None,
    must_keep: bool | None = None,
    progress: Progress = silent,
) -> Outcome:
    """Unlike an edit it promotes nothing, since nobody is reading the texts. `changed` holds the versions in force."""
    changes = {name: value for name, value in {"scope": scope, "boundary": boundary}.items() if value is not None}
    with review_transaction(reviewer, progress=progress) as review:

        def decide(memory: Memory) -> str:
            require_allowed(memory, Change.ADJUST)
            return revise(review, memory, changes, must_keep) if changes or must_keep is not None else memory.id

        return review.each_anew(ids, decide)
