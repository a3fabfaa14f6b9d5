"""What awaits review, and what each proposal should be seen beside."""

from collections.abc import Sequence

from muniment.app.actions.workspace import Workspace
from muniment.app.governance import triage
from muniment.app.governance.records import changed_targets, flags, to_record
from muniment.app.packets.terms import terms
from muniment.app.store import browse
from muniment.app.store.view import View
from muniment.models.inbox import InboxItem, InboxRow, Likeness, Neighbour
from muniment.models.memory import AWAITING_REVIEW, Memory
from muniment.models.vocabulary import PromotionState, Relation

_NEIGHBOURS = 5


def inbox_rows(workspace: Workspace) -> list[InboxRow]:
    """Everything that awaits review, in the order in which to show it."""
    with workspace.reading() as view:
        rows = []
        for memory in view.memories(browse.ids_where(view, [browse.standing_in(AWAITING_REVIEW)])[::-1]):
            if claim := memory.claim:
                why = triage.reasons(memory, flags(memory, view.memory), _declared(view, memory))
                queue = triage.queue(memory, why, view.now)
                row = InboxRow(id=memory.id, queue=queue, scope=claim.scope, group=claim.run or claim.author)
                rows.append(((queue.rank, -claim.stakes.rank, -len(why)), row))
    return [row for _, row in sorted(rows, key=lambda pair: pair[0])]


def inbox_items(workspace: Workspace, ids: Sequence[str]) -> list[InboxItem]:
    with workspace.reading() as view:
        return [_item(view, memory) for memory in view.memories(ids) if memory.claim]


def inbox(workspace: Workspace) -> list[InboxItem]:
    return inbox_items(workspace, [row.id for row in inbox_rows(workspace)])


def _item(view: View, memory: Memory) -> InboxItem:
    record = to_record(memory, view.memory, view.now, view.now)
    neighbours = {each.id: each for each in _declared(view, memory)}
    why = triage.reasons(memory, record.flags, list(neighbours.values()))
    among = [browse.related_scope(record.scope), browse.in_force(view.now) | browse.standing_in(AWAITING_REVIEW)]
    for each in browse.ids_matching(view, set(terms(record.content)), among, every=False, limit=_NEIGHBOURS + 1):
        if each != memory.id:
            neighbours.setdefault(each, Neighbour(id=each, relation=Likeness.RELATED, reason="It shares words."))
    return InboxItem(
        **dict(record),
        queue=triage.queue(memory, why, view.now),
        why=why,
        neighbours=tuple(neighbours.values()),
        run=memory.wording.run,
        witnesses=memory.witnesses,
    )


def _declared(view: View, memory: Memory) -> list[Neighbour]:
    """A target that has since been replaced is shown as what replaced it."""
    stale = changed_targets(memory, view.memory)
    found = [
        Neighbour(id=each, relation=Likeness.CONFLICT, reason=memory.dispute, declared=True) for each in memory.rivals
    ]
    for link in memory.outgoing():
        if link.state is PromotionState.REJECTED:
            continue
        opposed = link.relation in (Relation.SUPERSEDES, Relation.CONTRADICTS)
        changed = stale.get(link.target, [])
        reason = "Its target has changed since." if changed else f"The proposer says: {link.relation.label}."
        relation = Likeness.CONFLICT if opposed else Likeness.RELATED
        targets = [each.id for each in changed] or [link.target]
        found += [Neighbour(id=each, relation=relation, reason=reason, declared=True) for each in targets]
    return sorted(found, key=lambda each: each.relation.rank)
