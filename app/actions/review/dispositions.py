"""These are the reviewer's verbs. Each is one recorded decision."""

from collections.abc import Sequence

from muniment.app.actions.intake.links import require_distinct
from muniment.app.actions.review.merging import merge_into
from muniment.app.actions.review.promotion import put_in_force
from muniment.app.actions.review.regrouping import supersede_all
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.app.governance import transitions
from muniment.app.governance.records import changed_targets
from muniment.models.errors import BadInput, Refused
from muniment.models.instants import Instant
from muniment.models.memories.memory import Memory
from muniment.models.progress import Progress, silent
from muniment.models.vocabulary import Disposition, Relation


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
    return supersede_all(reviewer, [old], new, must_keep=must_keep, reason=reason)


def reject(
    reviewer: Reviewer, ids: Sequence[str], *, ruled_out: bool = False, reason: str = "", progress: Progress = silent
) -> Outcome:
    """What is `ruled_out` goes into packets as such, so that agents stop suggesting it."""
    return _rule(reviewer, ids, Disposition.REJECT, reason, progress, ruled_out=ruled_out)


def merge(reviewer: Reviewer, duplicate: str, into: str, *, accept_loss: bool = False, reason: str = "") -> Outcome:
    """Record a duplicate. It is refused if something in force would be lost, until the reviewer accepts that."""
    with review_transaction(reviewer, reason) as review:
        survivor = review.change.get(into)
        return review.each([duplicate], lambda memory: merge_into(review, memory, survivor, accept_loss=accept_loss))


def escalate(reviewer: Reviewer, ids: Sequence[str], *, to: str | None = None, reason: str = "") -> Outcome:
    """`to` is a member's id."""
    return _rule(reviewer, ids, Disposition.ESCALATE, reason, to=to)


def defer(reviewer: Reviewer, ids: Sequence[str], *, until: Instant | None = None, reason: str = "") -> Outcome:
    if until is not None and until < reviewer.workspace.world.clock():
        raise BadInput("That date has already passed.", "Give a later one, or none.")
    return _rule(reviewer, ids, Disposition.DEFER, reason, until=until)


def retire(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "") -> Outcome:
    """Record that each was true, and has no successor."""
    return _rule(reviewer, ids, Disposition.RETIRE, reason)


def retract(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "") -> Outcome:
    """Record that each was never true."""
    return _rule(reviewer, ids, Disposition.RETRACT, reason)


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
