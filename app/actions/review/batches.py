"""These actions decide on a whole import after the fact. `undo` takes an import's id too."""

from muniment.app.actions.importing.batches import members_in
from muniment.app.actions.review.adopt import OPEN, Adoption
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.governance.records import changed_targets
from muniment.app.store.memories.batches import ties_of
from muniment.models.memories.memory import Memory
from muniment.models.omissions import Skipped
from muniment.models.progress import Progress, reporting, silent
from muniment.models.review.effects import EffectKind
from muniment.models.vocabulary import Disposition, Relation, Standing


def adopt_batch(reviewer: Reviewer, batch: str, *, reason: str = "", progress: Progress = silent) -> Outcome:
    """Adopt what still awaits review, as `import --adopt` would have. Candidates must have been put forward."""
    with review_transaction(reviewer, reason, progress) as review:
        waiting = [each for each in _open(review, batch) if each.standing is not Standing.DERIVED]
        stale = {
            each.id for each in waiting if not each.wording.retires and changed_targets(each, review.change.memory)
        }
        adoption = Adoption(review)
        for memory in reporting(waiting, "Adopting", progress):
            if not memory.wording.retires and memory.id not in stale:
                adoption.take(memory, memory.wording, _to_replace(review, memory))
        notices = dict.fromkeys(each.id for each in waiting if each.wording.retires)
        linked = any(each.links for each in waiting)
        ties = ties_of(review.change, waiting[0].batch or "") if linked else []
        adoption.conclude([tie for tie in ties if tie.source not in notices], notices)
        changed = adoption.decided.union(notices)
        why = "What it was to replace has been replaced since. Decide on it in the inbox."
        skipped = [Skipped(where=each, why=f"{each}: {why}") for each in sorted(stale)]
        for memory in review.must_keep_load.left_out:
            review.tell(EffectKind.NO_ROOM, memory)
        return review.outcome([each.id for each in waiting if each.id in changed], skipped=skipped)


def reject_batch(reviewer: Reviewer, batch: str, *, reason: str = "", progress: Progress = silent) -> Outcome:
    """Reject all that is still undecided, candidates included."""
    with review_transaction(reviewer, reason, progress) as review:
        waiting = _open(review, batch)
        for memory in reporting(waiting, "Rejecting", progress):
            review.rule(memory, Disposition.REJECT)
        return review.outcome([each.id for each in waiting])


def _to_replace(review: ReviewTransaction, memory: Memory) -> list[Memory]:
    targets = [link.target for link in memory.outgoing(Relation.SUPERSEDES)]
    return review.change.memories(targets) if targets else []


def _open(review: ReviewTransaction, batch: str) -> list[Memory]:
    memories = review.change.memories(members_in(review.change, batch))
    return [each for each in memories if each.standing in OPEN and each.claim]
