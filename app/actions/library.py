"""Reading memory: lists, one memory with its history, and the log."""

from collections.abc import Sequence
from itertools import islice

from muniment.app.actions.branches import memories_on
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.records import standing_at, to_record
from muniment.app.governance.state import memories_named
from muniment.app.ledger.events import body_of
from muniment.app.store import browse
from muniment.app.store.receipts import Served, served
from muniment.app.store.view import View
from muniment.app.store.witness import memories_at, roster_at
from muniment.models.events import Event, EventType, Lane
from muniment.models.facts import Reason
from muniment.models.fields import Name, Note, Scope
from muniment.models.instants import EndTime, Instant, Time
from muniment.models.memory import Lookup, Memory
from muniment.models.record import Record
from muniment.models.scopes import overlaps
from muniment.models.value import Value
from muniment.models.vocabulary import PromotionState


class Listing(Value):
    state: PromotionState | None = None
    """By default, what is in force."""
    scope: Scope = ""
    """That scope, with those above and below it."""
    as_of: EndTime = None
    valid_at: EndTime = None
    branch: Name = ""
    """What holds on that branch alone, in place of what is in force."""
    containing: Note = ""
    limit: int | None = None


class LogEntry(Value):
    id: str
    at: Time
    type: str
    by: str
    what: str
    memories: tuple[str, ...]
    decision: str | None
    reason: str


class Shown(Record):
    history: tuple[LogEntry, ...]


class Delivery(Value):
    packet_id: str
    recipient: str
    issued_at: Time


class Exposure(Value):
    """Who was served some memories."""

    packets: tuple[Delivery, ...]
    """Newest first."""
    agents: tuple[str, ...]


def list_ids(workspace: Workspace, listing: Listing) -> list[str]:
    """Newest first, as known now. `records` loads a page of them."""
    with workspace.reading() as view:
        return _ids(view, listing)


def records(workspace: Workspace, ids: Sequence[str]) -> list[Record]:
    with workspace.reading() as view:
        return [view.record(memory) for memory in view.memories(ids)]


def list_records(workspace: Workspace, listing: Listing) -> list[Record]:
    """Newest first. A teammate's private memory, whose text is not here, is left out."""
    with workspace.reading() as view:
        as_of = view.now if listing.as_of is None else listing.as_of
        valid_at = as_of if listing.valid_at is None else listing.valid_at
        lookup: Lookup = view.memory
        if as_of < view.ledger.last_change():
            then = memories_as_of(workspace, view, as_of)
            lookup, found = then.get, sorted(then.values(), key=_age, reverse=True)
        elif listing.branch:
            found = memories_on(view, listing.branch)[::-1]
        else:
            found = view.memories(_ids(view, listing.but(valid_at=valid_at)))
        listed = (each for each in found if _listed(each, listing, as_of, valid_at))
        return [to_record(memory, lookup, as_of, valid_at) for memory in islice(listed, listing.limit)]


def memories_as_of(workspace: Workspace, view: View, as_of: int) -> dict[str, Memory]:
    snapshot = view.ledger.snapshot(as_of)
    return memories_at(view.ledger, roster_at(view.ledger, workspace.keys.root, snapshot), snapshot)


def show(workspace: Workspace, reference: str) -> Shown:
    """The history is that of its whole line of succession, oldest first."""
    with workspace.reading() as view:
        memory = view.get(reference)
        events = sorted(view.ledger.lines_of([memory.id]), key=lambda event: event.order)
        record = view.record(memory)
        return Shown(**dict(record), history=tuple(log_entry(view, event) for event in events))


def servings(workspace: Workspace, memory_id: str | None = None, limit: int = -1) -> list[Served]:
    """The packets that carried a memory, or all packets; newest first."""
    with workspace.reading() as view:
        return served(view, memory_id=memory_id, limit=limit)


def exposure(workspace: Workspace, ids: Sequence[str]) -> Exposure:
    with workspace.reading() as view:
        carriers = {each.packet_id: each for memory_id in ids for each in served(view, memory_id=memory_id)}
    packets = [
        Delivery(packet_id=each.packet_id, recipient=each.recipient, issued_at=each.issued_at)
        for each in carriers.values()
    ]
    packets.sort(key=lambda each: -each.issued_at)
    return Exposure(packets=tuple(packets), agents=tuple(sorted({each.recipient for each in packets})))


def scopes(workspace: Workspace) -> dict[str, int]:
    """Every scope in use, with its number of versions."""
    with workspace.reading() as view:
        return browse.count_by_scope(view)


def log(workspace: Workspace, limit: int | None = None, *, receipts: bool = True) -> list[LogEntry]:
    """The latest events, oldest first."""
    with workspace.reading() as view:
        latest = islice(view.ledger.events(newest_first=True, receipts=receipts), limit)
        return [log_entry(view, event) for event in latest][::-1]


def log_entry(view: View, event: Event) -> LogEntry:
    by = view.roster.name_of(event.header.actor)
    if event.type in (EventType.MEMORY_PROPOSED, EventType.MEMORY_REPEATED) and (said := body_of(event, _Authored)):
        by = said.author
    elif event.lane != Lane.REVIEWS:
        by = f"{by}'s device"
    return LogEntry(
        id=event.id,
        at=event.at,
        type=event.type,
        by=by,
        what=_what(event),
        memories=tuple(memories_named(event)),
        decision=event.batch,
        reason=(body_of(event, Reason) or Reason()).reason,
    )


class _Authored(Value):
    author: str


def _ids(view: View, listing: Listing) -> list[str]:
    valid_at = view.now if listing.valid_at is None else listing.valid_at
    wanted = browse.in_state(listing.state) if listing.state else browse.in_force(valid_at)
    return browse.ids_where(view, [wanted, browse.related_scope(listing.scope)])


def _age(memory: Memory) -> tuple[Instant, int]:
    return memory.recorded_at, memory.tick


def _listed(memory: Memory, listing: Listing, as_of: Instant, valid_at: Instant) -> bool:
    claim = memory.claim
    if claim is None and not memory.erased:
        return False
    content, scope, branch = (claim.content, claim.scope, claim.branch) if claim else ("", "", "")
    if listing.branch and (memory.facts.branch is None or branch.casefold() != listing.branch.casefold()):
        return False
    if listing.state:
        wanted = standing_at(memory, as_of, valid_at).state is listing.state
    else:
        wanted = memory.holds_at(valid_at) if listing.branch else memory.in_force(valid_at)
    related = overlaps(listing.scope, scope)
    return wanted and related and listing.containing.casefold() in content.casefold()


def _what(event: Event) -> str:
    facts = event.header.facts
    relation = str(facts.get("relation")).replace("_", " ")
    match event.type:
        case EventType.MEMORY_DECIDED:
            notes = [name.replace("_", " ") for name in ("must_keep", "ruled_out") if facts.get(name)]
            return ", ".join([str(facts.get("disposition")), *notes])
        case EventType.LINK_PROPOSED:
            return f"propose link: {relation}"
        case EventType.LINK_DECIDED:
            return f"{'confirm' if facts.get('confirmed') else 'reject'} link: {relation}"
        case EventType.EVENT_WITHDRAWN:
            return f"undo {str(facts.get('event'))[:12]}"
        case EventType.RULE_SET:
            return f"set rule {event.subject}: {facts.get('mode')}"
        case EventType.RULE_APPLIED:
            return f"promote by rule {facts.get('rule')}"
        case EventType.POLICY_SET:
            return "set cooling policy"
        case EventType.PACKET_ISSUED:
            return f"issue {event.subject}"
        case _:
            return event.type.partition("/")[0].replace(".", " ").replace("_", " ")
