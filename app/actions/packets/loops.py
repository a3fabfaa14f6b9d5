"""These actions say whether a packet's loop closed: it was returned, decided on, and inherited by a later packet."""

from collections.abc import Callable, Sequence
from functools import cache

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.state import memories_named
from muniment.app.ledger.events import body_of, facts_of
from muniment.app.packets.descent import no_such_packet
from muniment.app.store.packets import receipts
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.ledger.events import Event, EventType, Lane
from muniment.models.memories.memory import LIVE, UNDECIDED, Memory
from muniment.models.packets.packet import Issuance
from muniment.models.packets.returns import Account, Loop, Returned, Stage
from muniment.models.scopes import encloses
from muniment.models.vocabulary import PromotionState, Standing

_CLAIMS = (EventType.MEMORY_PROPOSED, EventType.MEMORY_REPEATED)

Receipts = Callable[[str], Issuance | None]


def loops(workspace: Workspace, limit: int | None = None, *, scope: str = "") -> list[Loop]:
    """Return the loops, newest first. `limit` counts packets of every scope."""
    with workspace.reading() as view:
        receipt_of = _receipts(view)
        ids = dict.fromkeys(each.packet_id for each in receipts.served(view, limit=-1 if limit is None else limit))
        issued = {each: found for each in ids if (found := receipt_of(each))}
        return [
            _loop(view, packet_id, issuance, receipt_of)
            for packet_id, issuance in issued.items()
            if encloses(scope, issuance.request.scope)
        ]


def open_loops(workspace: Workspace, limit: int | None = None, *, scope: str = "") -> list[Loop]:
    """Return the loops that had a return and have not closed. Packets that nobody answered are never read."""
    with workspace.reading() as view:
        receipt_of = _receipts(view)
        ids = {event.subject for event in view.ledger.about(receipts.RETURNS)}
        if limit is not None:
            ids &= {each.packet_id for each in receipts.served(view, limit=limit)}
        issued = {each: found for each in ids if (found := receipt_of(each)) and encloses(scope, found.request.scope)}
        answered = [_loop(view, packet_id, issuance, receipt_of) for packet_id, issuance in issued.items()]
    unclosed = (each for each in answered if each.stage in (Stage.RETURNED, Stage.DISPOSITIONED))
    return sorted(unclosed, key=lambda each: (each.issued_at, each.packet_id), reverse=True)


def loop(workspace: Workspace, reference: str) -> Loop:
    with workspace.reading() as view:
        if found := receipts.issuance(view, reference):
            return _loop(view, *found, _receipts(view))
    raise no_such_packet(reference)


def _receipts(view: ReadTransaction) -> Receipts:
    return cache(lambda packet_id: receipts.issuance_of(view, packet_id))


def _loop(view: ReadTransaction, packet_id: str, issuance: Issuance, receipt_of: Receipts) -> Loop:
    request = issuance.request
    answers = [
        event
        for event in view.ledger.about(packet_id)
        if event.type != EventType.PACKET_ISSUED and view.roster.permits(event)
    ]
    returns = [event for event in answers if event.type == EventType.PACKET_RETURNED]
    facts = [found for event in returns if (found := facts_of(event, Returned))]
    proposals = view.memories(dict.fromkeys(event.subject for event in answers if event.type in _CLAIMS))
    awaiting, decisions = _dispositions(view, proposals, answers)

    stage, later = Stage.RETURNED if answers else Stage.SERVED, None
    if answers and not awaiting:
        later = _successor(view, request.scope, proposals, answers, decisions, receipt_of)
        stage = Stage.CLOSED if later else Stage.DISPOSITIONED
    return Loop(
        packet_id=packet_id,
        closed=stage is Stage.CLOSED,
        stage=stage,
        recipient=request.recipient,
        purpose=request.purpose,
        scope=request.scope,
        parent=request.parent or None,
        issued_at=issuance.issued_at,
        expires_at=issuance.expires_at,
        items=issuance.items,
        returns=tuple(body_of(event, Account) or Account(author="") for event in returns),
        flags=tuple(dict.fromkeys(flag for each in facts for flag in each.flags)),
        used=tuple(dict.fromkeys(used for each in facts for used in each.used)),
        proposals=tuple(each.id for each in proposals),
        awaiting=tuple(dict.fromkeys(awaiting)),
        closed_by=later,
    )


def _dispositions(
    view: ReadTransaction, proposals: Sequence[Memory], answers: Sequence[Event]
) -> tuple[list[str], list[Event]]:
    """Return what awaits a reviewer, and the decisions on the rest. A rejected source takes its edges along."""
    awaiting = [each.id for each in proposals if each.standing in UNDECIDED and not each.erased]
    decided = [ruling.event for each in proposals for ruling in each.rulings]
    for event in answers:
        source = view.memory(event.subject) if event.type == EventType.LINK_PROPOSED else None
        if source is None or source.erased:
            continue
        for link in source.outgoing():
            if link.target in memories_named(event) and link.relation == event.header.facts.get("relation"):
                decided += link.decisions
                awaiting += [source.id] if source.standing in LIVE and link.state is PromotionState.PROPOSED else []
    return awaiting, [event for event_id in decided for event in view.ledger.starting_with(event_id)]


def _successor(
    view: ReadTransaction,
    scope: str,
    proposals: Sequence[Memory],
    answers: Sequence[Event],
    decisions: Sequence[Event],
    receipt_of: Receipts,
) -> str | None:
    """Find the packet by which every result had been inherited, from a snapshot that holds the decisions."""
    uninherited = [each for each in proposals if each.standing is Standing.CONFIRMED and each.claim]
    scopes = {scope, *(each.wording.scope for each in uninherited)}
    for packet_id in receipts.issued_after(view, (event.id for event in (*answers, *decisions))):
        later = receipt_of(packet_id)
        if later is None or not all(_knew_of(later, event) for event in decisions):
            continue
        if any(encloses(each, later.request.scope) for each in scopes):
            uninherited = [each for each in uninherited if not _could_carry(later, each)]
            if not uninherited:
                return packet_id
    return None


def _knew_of(later: Issuance, decision: Event) -> bool:
    """A receipt has no room for a team's heads, so an issuer is taken to hold every decision up to its newest."""
    as_of = later.request.as_of
    held = decision.lane != Lane.REVIEWS or decision.header.clock <= later.last_review
    return held and (as_of is None or decision.at <= as_of)


def _could_carry(later: Issuance, memory: Memory) -> bool:
    """Say whether it was eligible. The loop closes even if a budget shed it."""
    request, descent = later.request, later.descent
    reached = encloses(memory.wording.scope, request.scope) and request.boundary.admits(memory.facts.boundary)
    return reached and (descent is None or memory.id in descent.items)
