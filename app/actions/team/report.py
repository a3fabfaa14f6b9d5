"""These actions answer an auditor: what was this agent served, who approved it, and what has become of it since?

Every answer is read from signed events: the receipts, and the memories and decisions that they name.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from muniment.app.actions.packets.verify import remade
from muniment.app.actions.serving.explain import EXPLAINED
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.gate import SERVED
from muniment.app.governance.grants import agent_subject
from muniment.app.governance.records import standing_at
from muniment.app.governance.state import fold
from muniment.app.ledger.events import body_of
from muniment.app.store.packets import receipt_events, receipts
from muniment.app.store.packets.verified_reader import check_once
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import NotFound
from muniment.models.instants import FOREVER, Instant
from muniment.models.ledger.events import Event, EventType
from muniment.models.memories.memory import Memory
from muniment.models.packets.packet import Issuance
from muniment.models.team.report import Fate, Inquiry, ServedItem, ServedMemory, Serving, ShownPacket, Signature
from muniment.models.vocabulary import Standing

_DROP_IN = "drop-in"


def report(workspace: Workspace, inquiry: Inquiry) -> list[Serving]:
    """List every serving to the agent within the period, oldest first. Its name may be in any letter case."""
    with workspace.reading() as view:
        wanted = agent_subject(workspace.id, inquiry.agent)
        names = [each for each in receipt_events.recipients(view) if agent_subject(workspace.id, each) == wanted]
        start, end = (
            -FOREVER if inquiry.start is None else inquiry.start,
            FOREVER if inquiry.end is None else inquiry.end,
        )
        servings = map(_Reader(view).serving, receipt_events.issued_to(view, names, start, end))
        return [each for each in servings if each]


def agents_served(workspace: Workspace) -> list[str]:
    with workspace.reading() as view:
        return receipt_events.recipients(view)


def show_packet(workspace: Workspace, reference: str) -> ShownPacket:
    """Describe the packet whose id starts with the reference, with its exact text if this device can make it again."""
    with workspace.reading() as view:
        found = receipts.issuance(view, reference)
        issued = (each for each in reversed(view.ledger.about(found[0])) if each.body) if found else ()
        servings = (_Reader(view).serving(each) for each in issued if each.type == EventType.PACKET_ISSUED)
        if (serving := next(filter(None, servings), None)) is None:
            raise NotFound(f"No one packet has the id {reference[:80]!r}.", "Take it from `muniment report`.")
        had_text = serving.how not in (EXPLAINED, _DROP_IN)
        text, note = remade(workspace, view, serving.packet_id) if had_text else (None, "It was served item by item.")
    return ShownPacket(**dict(serving), id=serving.packet_id, text=text, note=note)


def by_memory(servings: Sequence[Serving]) -> list[ServedMemory]:
    """List each memory once. Those that no longer stand come first, since they are what an auditor looks for."""
    carriers: dict[str, list[Serving]] = defaultdict(list)
    latest: dict[str, ServedItem] = {}
    for serving in servings:
        for item in serving.items:
            carriers[item.id].append(serving)
            earlier = latest.get(item.id, item)
            approvals = tuple(dict.fromkeys((*earlier.approvals, *item.approvals)))
            further = earlier.further_words | item.further_words
            latest[item.id] = item.but(approvals=approvals, further_words=further, since=earlier.since or item.since)
    gathered = (
        ServedMemory(item=latest[each], first=its[0].at, last=its[-1].at, packets=tuple(one.packet_id for one in its))
        for each, its in carriers.items()
    )
    return sorted(gathered, key=lambda each: each.item.since is None)


class _Reader:
    """It folds each memory as it stands now, and once for each state in which it was served."""

    def __init__(self, view: ReadTransaction) -> None:
        self._view = view
        self._events = cache(self._checked_events)
        self._item = cache(self._served_item)

    def serving(self, receipt: Event) -> Serving | None:
        if (issuance := body_of(check_once(receipt), Issuance)) is None:
            return None
        request = issuance.request
        how = request.moment.value
        if issuance.listing:
            how = EXPLAINED if request.purpose == EXPLAINED else _DROP_IN
        # A receipt's clock is later than that of every event which its issuer held.
        clock = receipt.header.clock if request.as_of is None else min(receipt.header.clock, (request.as_of + 1, 0))
        known = {each: sum(event.header.clock < clock for event in self._events(each)) for each in issuance.items}
        return Serving(
            at=issuance.issued_at,
            packet_id=receipt.subject,
            agent=request.recipient,
            how=how,
            purpose=request.purpose,
            scope=request.scope,
            issued_by=self._view.roster.name_of(receipt.header.actor),
            items=tuple(self._item(each, count, how == EXPLAINED) for each, count in known.items()),
        )

    def _checked_events(self, memory_id: str) -> list[Event]:
        return sorted(map(check_once, self._view.ledger.lines_of([memory_id])), key=lambda event: event.order)

    def _served_item(self, memory_id: str, known: int, explained: bool) -> ServedItem:
        events, roster = self._events(memory_id), self._view.roster
        then, now = fold(events[:known], roster).get(memory_id), fold(events, roster)
        memory = now.get(memory_id)
        claim = memory.claim if memory else None
        names = (*SERVED[1:], "source", "evidence") if explained else SERVED[1:]
        further = {name: getattr(claim, name) for name in names if claim and getattr(claim, name)}
        if claim and claim.applies_when:
            further["applies"] = claim.applies_when.label
        approvals = _approvals(then) or _approvals(memory)
        return ServedItem(
            id=memory_id,
            content=claim.content if claim else "",
            further_words=further,
            approved_by=tuple(each.by for each in approvals),
            approvals=approvals,
            since=self._erasure(memory_id) if memory and memory.erased else _fate(then, memory, now, self._view.now),
        )

    def _erasure(self, memory_id: str) -> Fate:
        events = (event for event in self._events(memory_id) if event.type == EventType.MEMORY_ERASED)
        tombstone = next(event for event in events if event.subject == memory_id)
        return Fate(standing=Standing.ERASED, at=tombstone.at, by=self._view.roster.name_of(tombstone.header.actor))


def _approvals(memory: Memory | None) -> tuple[Signature, ...]:
    if memory is None:
        return ()
    first: dict[str, Instant] = {}
    for each in memory.rulings if memory.rule else memory.approvers:
        first.setdefault(each.by, each.at)
    return tuple(Signature(by=name, at=at) for name, at in first.items())


def _fate(then: Memory | None, memory: Memory | None, line: dict[str, Memory], now: Instant) -> Fate | None:
    if memory is None:  # Its proposal lies beyond the cut of a member who has since been removed.
        return Fate(standing=Standing.WITHDRAWN)
    standing = standing_at(memory, now, now)
    if memory.holds_at(now) or standing is Standing.SCHEDULED:
        return None
    if standing in (Standing.RULED_OUT, Standing.DISPUTED) and then and then.standing is standing:
        return None
    if standing is Standing.EXPIRED:
        return Fate(standing=standing, at=memory.until)
    decider = line[memory.successors[0]] if standing is Standing.SUPERSEDED else memory
    if (ruling := decider.ruling) is None or standing is Standing.APPROVED_ONCE:
        return Fate(standing=standing)
    if standing is Standing.SUPERSEDED:
        return Fate(standing=standing, at=decider.promoted_at, by=", ".join(decider.approved_by))
    return Fate(standing=standing, at=ruling.at, by=ruling.by, reason=ruling.reason)
