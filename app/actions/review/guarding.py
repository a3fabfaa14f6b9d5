"""A reviewer chooses what the hook does when a memory's paths or commands come up."""

import shlex

from muniment.app.actions.review.promotion import put_in_force
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.app.actions.review.writing import revise
from muniment.app.governance.conditions.suggesting import suggested_condition
from muniment.models.errors import Refused
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Guard, Standing


def set_guard(
    reviewer: Reviewer,
    reference: str,
    guard: Guard,
    *,
    on: AppliesWhen | None = None,
    promoting: bool = False,
    must_keep: bool | None = None,
    reason: str = "",
) -> Outcome:
    """Guard a memory, in one decision. With `promoting`, it may still be a proposal.

    `on` replaces its condition, which makes a new version. `changed` holds the id of the version in force.
    """
    with review_transaction(reviewer, reason) as review:

        def decide(memory: Memory) -> str:
            if memory.standing not in (Standing.CONFIRMED, Standing.APPROVED_ONCE) and not promoting:
                now = f" Its successor is {' or '.join(memory.successors)}." if memory.successors else ""
                raise Refused(
                    f"{memory.id} is {memory.standing.label}.{now}", "Only a memory in force can have a guard."
                )
            when = memory.wording.applies_when if on is None else on
            if not when.guardable and guard is not Guard.REMIND:
                raise _nothing_to_guard(memory)
            if when != memory.wording.applies_when:
                return revise(review, memory, {"applies_when": when}, must_keep, guard)
            put_in_force(review, memory, must_keep, guard)
            return memory.id

        return review.each_anew([reference], decide)


def _nothing_to_guard(memory: Memory) -> Refused:
    suggested = suggested_condition(memory.wording.content)
    flags = [
        *(f"--command {shlex.quote(each)}" for each in suggested.commands),
        *(f"--path {shlex.quote(each)}" for each in suggested.paths),
    ]
    hint = f" Its words suggest: {' '.join(flags)}" if flags else ""
    return Refused("A guard needs a path or a command to watch for, and this memory has none.", f"Name one.{hint}")
