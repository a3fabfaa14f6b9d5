"""An erasure destroys text and leaves a signed tombstone. It has no undo."""

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.app.actions.safety.erasure import beyond_reach, drop_bodies, scrub
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.lineage import merged_into
from muniment.app.governance.records import object_id
from muniment.app.governance.succession import reachable
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.ledger.events import EventType
from muniment.models.memories.memory import Memory
from muniment.models.record import Record
from muniment.models.safety import Remnant
from muniment.models.vocabulary import Relation, Standing


class Erasure(Outcome):
    unfinished: tuple[Remnant, ...] = ()
    """Muniment manages these places, and could not scrub them just now."""
    beyond_reach: tuple[Remnant, ...] = ()


def erase(reviewer: Reviewer, memory_id: str, *, every_version: bool = True, reason: str = "") -> Erasure:
    with review_transaction(reviewer, reason) as review:
        named = review.change.get(memory_id)
        memories = _lineage(review.change, named) if every_version else [named]

        def decide(memory: Memory) -> None:
            if not memory.erased:
                review.sign(EventType.MEMORY_ERASED, [memory.id])
                drop_bodies(review.change, [memory.id])

        outcome = review.each([memory.id for memory in memories], decide)
    return Erasure(
        **dict(outcome),
        unfinished=tuple(scrub(reviewer.workspace)),
        beyond_reach=tuple(beyond_reach(reviewer.workspace, memories)),
    )


def lineage_of(workspace: Workspace, memory_id: str) -> list[Record]:
    """Return the versions that erasing a memory would take, oldest first."""
    with workspace.reading() as view:
        return [view.record(each) for each in _lineage(view, view.get(memory_id)) if not each.erased]


def _lineage(view: ReadTransaction, named: Memory) -> list[Memory]:
    """Return the memory's other versions, and all that they replaced or took in as duplicates.

    A mere proposal has replaced nothing, so erasing it spares the memory that it meant to replace.
    """

    def neighbours(memory_id: str) -> list[str]:
        memory = view.get(memory_id)
        merges = view.memories(event.subject for event in view.ledger.about(memory_id) if event.merges)
        replaced = [each.id for each in view.memories(memory.predecessors) if memory_id in each.successors]
        later = view.memories(link.source for link in memory.incoming(Relation.SUPERSEDES))
        return [
            *replaced,
            *(each.id for each in merges if merged_into(each) == memory_id),
            *(each.id for each in later if each.erased or object_id(each) == object_id(memory)),
        ]

    ids = {named.id, *reachable([named.id], neighbours)}
    # An edit that was undone has no link left, and nor has a draft that its proposer took back.
    for each in view.versions(object_id(named)):
        same_author = each.claim and named.claim and each.claim.author == named.claim.author
        if each.standing is Standing.WITHDRAWN and (named.promoted_at is not None or same_author):
            ids.add(each.id)
    return sorted(view.memories(ids), key=lambda each: (each.recorded_at, each.tick))
