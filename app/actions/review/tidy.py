"""One decision gives conditions to what an earlier release imported, and brings must-keep back within its share."""

from muniment.app.actions.review.promotion import put_in_force
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.app.actions.review.writing import revise
from muniment.app.actions.serving.tidying import tidyings
from muniment.models.memories.memory import Memory
from muniment.models.progress import Progress, silent


def tidy(reviewer: Reviewer, scope: str | None = None, progress: Progress = silent) -> Outcome:
    """No memory leaves force, and no word of one changes. `changed` holds the versions in force."""
    with review_transaction(reviewer, "This tidies what agents get at a start.", progress) as review:
        changes = {each.record.id: each for each in tidyings(review.change, scope)}

        def decide(memory: Memory) -> str:
            change = changes[memory.id]
            must_keep = False if change.stops_keeping else None
            if change.condition is None:
                put_in_force(review, memory, must_keep)
                return memory.id
            fields = {"applies_when": change.condition, "use_guidance": ""}
            return revise(review, memory, fields, must_keep, same_author=True)

        return review.each_anew(changes, decide)
