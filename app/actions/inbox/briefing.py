"""A briefing holds all that a person needs in front of them to decide on one memory."""

from collections.abc import Collection, Sequence

from muniment.app.actions.inbox.queues import inbox_items
from muniment.app.actions.library.must_keep import must_keep_load
from muniment.app.actions.serving.delivery import out_of_reach
from muniment.app.actions.tracking.citations import citation_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.merging import Merger, merger
from muniment.app.governance.must_keep import MustKeepLoad, at_promotion
from muniment.app.governance.two_person import asks_for_second
from muniment.app.packets import text
from muniment.app.packets.tokens import count_tokens
from muniment.app.store.memories import by_scope
from muniment.app.store.packets.receipts import served
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.tracking import Citation
from muniment.models.instants import Instant
from muniment.models.memories.memory import LIVE, Memory, Ruling
from muniment.models.packets.delivery import Obstacle
from muniment.models.packets.packet import Placement
from muniment.models.record import Record
from muniment.models.review.inbox import InboxItem, Likeness, Neighbour
from muniment.models.review.reasons import Ground, finding
from muniment.models.value import Value
from muniment.models.vocabulary import Relation, Tier

# More than any default budget holds, so the count is exact wherever it matters.
_MOST_COUNTED = 250


class Counterpart(Value):
    """This is a memory to see beside the one under review, with what replacing it would touch."""

    record: Record
    neighbour: Neighbour
    dependants: int
    tokens: int
    packets: int
    last_served: Instant | None
    must_keep_in_its_place: bool
    """Promotion preselects this for the memory under review if that replaces this one."""
    merger: Merger | None
    """Merging the memory under review into this one would do this. It is None if that is not allowed."""


class Briefing(Value):
    item: InboxItem
    at: Instant
    """It was read then."""
    counterparts: tuple[Counterpart, ...]
    must_keep: bool
    """Promotion preselects this."""
    tokens: int
    """It would take this much of a packet."""
    out_of_reach: Obstacle | None
    """This would keep it from agents even once it is promoted."""
    snoozed_until: Instant | None
    escalated_to: str
    """This is a teammate's name, if one was chosen."""
    note: str
    """This reason was given when it was snoozed or escalated."""
    dispute: str
    rivals: tuple[str, ...]
    """These are the other versions in its dispute."""
    rulings: tuple[Ruling, ...]
    needs_second: bool = False
    """Promoting it would be only the first of the two approvals that the policy asks for."""
    citation: Citation | None = None

    def apart_from(self, decided: Collection[str]) -> "Briefing | None":
        """Return what is sure to hold once those are decided, or None if the question that it asks may change."""
        touched = [each.neighbour for each in self.counterparts if each.record.id in decided]
        if self.item.id in decided or any(each.declared or each.relation is not Likeness.RELATED for each in touched):
            return None
        return self.but(counterparts=tuple(each for each in self.counterparts if each.record.id not in decided))


def brief(workspace: Workspace, ids: Sequence[str], beside: Sequence[str] = ()) -> list[Briefing]:
    """Brief on those that still wait. `beside` names memories that the reviewer chose to compare them with."""
    items = inbox_items(workspace, ids, as_listed=True)
    with workspace.reading() as view:
        return [_briefing(view, item, beside) for item in items]


def must_keep_tokens(workspace: Workspace, scope: str) -> int:
    """Estimate how much of a packet at this scope the must-keep memories take. It stops far past a budget."""
    with workspace.reading() as view:
        kept = view.memories(by_scope.must_keep_ids(view, scope, _MOST_COUNTED))
        return sum(_tokens(each) for each in kept if each.claim and not each.claim.applies_when)


def _briefing(view: ReadTransaction, item: InboxItem, beside: Sequence[str]) -> Briefing:
    memory = view.get(item.id)
    neighbours = {
        each: Neighbour(id=each, relation=Likeness.RELATED, finding=finding(Ground.CHOSEN), declared=True)
        for each in beside
    }
    neighbours |= {each.id: each for each in item.neighbours if not memory.dispute or each.id in memory.rivals}
    others = [each for each in view.memories(neighbours) if each.id != item.id]
    load = must_keep_load(view)
    ruling = memory.ruling
    return Briefing(
        item=item,
        at=view.now,
        counterparts=tuple(_counterpart(view, each, neighbours[each.id], memory, load) for each in others),
        must_keep=at_promotion(memory, view.memories(item.supersedes if memory.promoted_at is None else ()), load),
        tokens=_tokens(memory),
        out_of_reach=out_of_reach(view, item),
        snoozed_until=ruling.facts.until if ruling else None,
        escalated_to=view.roster.name_of(ruling.facts.to) if ruling and ruling.facts.to else "",
        note=ruling.reason if ruling else "",
        dispute=memory.dispute,
        rivals=memory.rivals,
        rulings=memory.rulings,
        needs_second=not memory.approvers and asks_for_second(memory, view.memory, view.roster),
        citation=citation_of(view, memory.claim) if memory.claim else None,
    )


def _counterpart(
    view: ReadTransaction, memory: Memory, neighbour: Neighbour, reviewed: Memory, load: MustKeepLoad
) -> Counterpart:
    carried = served(view, memory_id=memory.id) if memory.rulings else []
    resting = view.memories(link.source for link in memory.incoming(Relation.DEPENDS_ON) if link.confirmed)
    return Counterpart(
        record=view.record(memory),
        neighbour=neighbour,
        dependants=sum(each.in_force(view.now) for each in resting),
        tokens=_tokens(memory),
        packets=len({each.packet_id for each in carried}),
        last_served=carried[0].issued_at if carried else None,
        must_keep_in_its_place=at_promotion(reviewed, [memory], load),
        merger=merger(memory, [reviewed], view.now) if memory.claim and memory.standing in LIVE else None,
    )


def _tokens(memory: Memory) -> int:
    if memory.claim is None:
        return 0
    placed = Placement(id=memory.id, tier=Tier.MUST)
    return count_tokens(text.entry(memory.claim, placed, [text.attribution(memory.claim)]))
