"""Deciding on a whole import after the fact. `undo` takes an import's id too."""

from muniment.app.actions.importing.batches import members_in
from muniment.app.actions.review.adopt import OPEN, Adoption
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, Sitting, sitting
from muniment.app.governance.records import changed_targets
from muniment.app.store.memories.batches import ties_of
from muniment.models.memories.memory import Memory
from muniment.models.omissions import Skipped
from muniment.models.progress import Progress, reporting, silent
from muniment.models.vocabulary import Disposition, Standing


def adopt_batch(reviewer: Reviewer, batch: str, *, reason: str = "", progress: Progress = silent) -> Outcome:
    """As `import --adopt` would have, for what still awaits review. Candidates must have been put forward."""
    with sitting(reviewer, reason, progress) as now:
        waiting = [each for each in _open(now, batch) if each.standing is not Standing.DERIVED]
        stale = {each.id for each in waiting if not each.wording.retires and changed_targets(each, now.change.memory)}
        adoption = Adoption(now)
        for memory in reporting(waiting, "Adopting", progress):
            if not memory.wording.retires and memory.id not in stale:
                adoption.take(memory, memory.wording)
        notices = dict.fromkeys(each.id for each in waiting if each.wording.retires)
        linked = any(each.links for each in waiting)
        ties = ties_of(now.change, waiting[0].batch or "") if linked else []
        adoption.conclude([tie for tie in ties if tie.source not in notices], notices)
        changed = adoption.decided.union(notices)
        why = "What it was to replace has been replaced since. Decide on it in the inbox."
        return Outcome(
            decision=now.batch if now.events else None,
            changed=tuple(each.id for each in waiting if each.id in changed),
            skipped=tuple(Skipped(where=each, why=f"{each}: {why}") for each in sorted(stale)),
        )


def reject_batch(reviewer: Reviewer, batch: str, *, reason: str = "", progress: Progress = silent) -> Outcome:
    """All that is still undecided, candidates included."""
    with sitting(reviewer, reason, progress) as now:
        waiting = _open(now, batch)
        for memory in reporting(waiting, "Rejecting", progress):
            now.rule(memory, Disposition.REJECT)
        return Outcome(decision=now.batch if waiting else None, changed=tuple(each.id for each in waiting))


def _open(now: Sitting, batch: str) -> list[Memory]:
    memories = now.change.memories(members_in(now.change, batch))
    return [each for each in memories if each.standing in OPEN and each.claim]
