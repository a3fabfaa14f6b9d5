"""One decision gives conditions to what an earlier release imported, and brings must-keep back within its share."""

from muniment.app.actions.review.promotion import put_in_force
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.app.actions.review.writing import revise
from muniment.app.actions.serving.tidying import beyond_share, conditions_in_guidance
from muniment.models.memories.memory import Memory
from muniment.models.progress import Progress, silent


def tidy(reviewer: Reviewer, scope: str | None = None, progress: Progress = silent) -> Outcome:
    """No memory leaves force, and no word of one changes. `changed` holds the versions in force."""
    with review_transaction(reviewer, "This tidies what agents get at a start.", progress) as review:
        conditions = {memory.id: when for memory, when in conditions_in_guidance(review.change, scope)}
        released = dict.fromkeys(memory.id for memory in beyond_share(review.change, scope))

        def decide(memory: Memory) -> str:
            must_keep = False if memory.id in released else None
            if memory.id not in conditions:
                put_in_force(review, memory, must_keep)
                return memory.id
            # The first release made every negation must-keep. Beside its file, such a rule is now ranked like the rest.
            guessed = memory.wording.claimed.must_keep is None and len(memory.decisions) == 1
            changes = {"applies_when": conditions[memory.id], "use_guidance": ""}
            return revise(review, memory, changes, False if guessed else must_keep, same_author=True)

        return review.each_anew([*conditions, *released], decide)
