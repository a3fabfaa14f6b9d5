"""Deciding on a whole import after the fact. `undo` takes an import's id too."""

from muniment.app.actions.batches import members_in
from muniment.app.actions.importing.writing import Tie
from muniment.app.actions.review.adopt import OPEN, Adoption
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.sitting import Outcome, Sitting, sitting
from muniment.app.governance.records import changed_targets
from muniment.app.governance.state import memories_named
from muniment.models.events import EventType
from muniment.models.facts import Linked
from muniment.models.imports import Skipped
from muniment.models.memory import Memory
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
        notices = [each.id for each in waiting if each.wording.retires]
        adoption.conclude(_ties(now, waiting, set(notices)), notices)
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


def _ties(now: Sitting, waiting: list[Memory], notices: set[str]) -> list[Tie]:
    """Only the import's own links: one that someone proposed later is no part of the file's word."""
    events = now.change.ledger.about(waiting[0].batch or "") if any(each.links for each in waiting) else []
    return [
        Tie(ends[0], Linked.parse(event.header.facts).relation, ends[1])
        for event in events
        if event.type == EventType.LINK_PROPOSED and (ends := memories_named(event))[0] not in notices
    ]
