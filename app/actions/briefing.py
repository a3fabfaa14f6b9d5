"""All that a person needs in front of them to decide on one memory."""

from collections.abc import Sequence

from muniment.app.actions.inbox import inbox_items
from muniment.app.actions.workspace import Workspace
from muniment.app.governance import policy
from muniment.app.packets import text
from muniment.app.packets.tokens import count_tokens
from muniment.app.store import browse, shelves
from muniment.app.store.receipts import served
from muniment.app.store.view import View
from muniment.models.inbox import InboxItem, Likeness, Neighbour
from muniment.models.instants import Instant
from muniment.models.memory import Memory
from muniment.models.packet import Placement
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import Relation, Tier

# More than any default budget holds, so the count is exact wherever it matters.
_MOST_COUNTED = 250


class Counterpart(Value):
    """A memory to see beside the one under review, and what replacing it would touch."""

    record: Record
    neighbour: Neighbour
    dependants: int
    tokens: int
    packets: int
    last_served: Instant | None


class Briefing(Value):
    item: InboxItem
    counterparts: tuple[Counterpart, ...]
    must_keep: bool
    """What promotion preselects."""
    tokens: int
    """What it would take of a packet."""
    snoozed_until: Instant | None
    note: str
    """The reason given when it was snoozed or escalated."""
    dispute: str
    rivals: tuple[str, ...]
    """The other versions in its dispute."""


def brief(workspace: Workspace, memory_id: str, beside: Sequence[str] = ()) -> Briefing | None:
    """`beside` names memories that the reviewer chose to compare it with. None if it no longer waits."""
    items = inbox_items(workspace, [memory_id])
    if not items:
        return None
    with workspace.reading() as view:
        item, memory = items[0], view.get(memory_id)
        neighbours = {each: Neighbour(id=each, relation=Likeness.RELATED, declared=True) for each in beside}
        neighbours |= {each.id: each for each in item.neighbours}
        others = [each for each in view.memories(neighbours) if each.id != memory_id]
        replaced = any(each.must_keep for each in others if each.id in item.supersedes)
        ruling = memory.ruling
        return Briefing(
            item=item,
            counterparts=tuple(_counterpart(view, each, neighbours[each.id]) for each in others),
            must_keep=memory.must_keep or replaced or policy.preselect_must_keep(memory.wording),
            tokens=_tokens(memory),
            snoozed_until=ruling.facts.until if ruling else None,
            note=ruling.reason if ruling else "",
            dispute=memory.dispute,
            rivals=memory.rivals,
        )


def must_keep_tokens(workspace: Workspace, scope: str) -> int:
    """About how much the must-keep memories take of a packet at this scope. Far past a budget, it stops counting."""
    with workspace.reading() as view:
        wanted = [shelves.must_keep(), shelves.seen_from(scope), browse.in_force(view.now)]
        return sum(map(_tokens, view.memories(browse.ids_where(view, wanted, _MOST_COUNTED))))


def _counterpart(view: View, memory: Memory, neighbour: Neighbour) -> Counterpart:
    carried = served(view, memory_id=memory.id) if memory.rulings else []
    resting = view.memories(link.source for link in memory.incoming(Relation.DEPENDS_ON) if link.confirmed)
    return Counterpart(
        record=view.record(memory),
        neighbour=neighbour,
        dependants=sum(each.in_force(view.now) for each in resting),
        tokens=_tokens(memory),
        packets=len({each.packet_id for each in carried}),
        last_served=carried[0].issued_at if carried else None,
    )


def _tokens(memory: Memory) -> int:
    if memory.claim is None:
        return 0
    placed = Placement(id=memory.id, tier=Tier.MUST)
    return count_tokens(text.entry(memory.claim, placed, [text.attribution(memory.claim)]))
