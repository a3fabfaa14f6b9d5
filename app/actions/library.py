"""Reading memory: lists, one memory with its history, and the log."""

from collections.abc import Sequence
from itertools import islice

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.records import to_record
from muniment.app.governance.state import memories_named
from muniment.app.ledger.events import body_of
from muniment.app.store import browse
from muniment.app.store.receipts import Served, served
from muniment.app.store.view import View
from muniment.app.store.witness import memories_at, roster_at
from muniment.models.events import Event, EventType
from muniment.models.facts import Reason
from muniment.models.fields import Scope
from muniment.models.instants import EndTime, Time
from muniment.models.memory import Memory
from muniment.models.record import Record
from muniment.models.scopes import encloses
from muniment.models.value import Value
from muniment.models.vocabulary import PromotionState


class Listing(Value):
    state: PromotionState | None = None
    """By default, what is in force."""
    scope: Scope = ""
    """That scope, with those above and below it."""
    as_of: EndTime = None
    valid_at: EndTime = None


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


def list_ids(workspace: Workspace, listing: Listing) -> list[str]:
    """Newest first, as known now. `records` loads a page of them."""
    with workspace.reading() as view:
        return _ids(view, listing)


def records(workspace: Workspace, ids: Sequence[str]) -> list[Record]:
    with workspace.reading() as view:
        return [to_record(memory, view.memory, view.now, view.now) for memory in view.memories(ids)]


def list_records(workspace: Workspace, listing: Listing) -> list[Record]:
    with workspace.reading() as view:
        as_of = view.now if listing.as_of is None else listing.as_of
        valid_at = as_of if listing.valid_at is None else listing.valid_at
        if as_of >= view.ledger.last_change():
            found = view.memories(_ids(view, listing.but(valid_at=valid_at)))
            return [to_record(memory, view.memory, as_of, valid_at) for memory in found]
        then = memories_as_of(workspace, view, as_of)
    newest_first = sorted(then.values(), key=lambda memory: memory.recorded_at)[::-1]
    return [
        record
        for record in (to_record(memory, then.get, as_of, valid_at) for memory in newest_first)
        if (record.promotion_state is listing.state if listing.state else record.in_force)
        if encloses(listing.scope, record.scope) or encloses(record.scope, listing.scope)
    ]


def memories_as_of(workspace: Workspace, view: View, as_of: int) -> dict[str, Memory]:
    snapshot = view.ledger.snapshot(as_of)
    return memories_at(view.ledger, roster_at(view.ledger, workspace.keys.root, snapshot), snapshot)


def show(workspace: Workspace, reference: str) -> Shown:
    """The history is that of its whole line of succession, oldest first."""
    with workspace.reading() as view:
        memory = view.get(reference)
        events = sorted(view.ledger.lines_of([memory.id]), key=lambda event: event.order)
        record = to_record(memory, view.memory, view.now, view.now)
        return Shown(**dict(record), history=tuple(log_entry(view, event) for event in events))


def servings(workspace: Workspace, memory_id: str | None = None, limit: int = -1) -> list[Served]:
    """The packets that carried a memory, or all packets; newest first."""
    with workspace.reading() as view:
        return served(view, memory_id=memory_id, limit=limit)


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


def _what(event: Event) -> str:
    facts = event.header.facts
    match event.type:
        case EventType.MEMORY_DECIDED:
            notes = [name.replace("_", " ") for name in ("must_keep", "ruled_out") if facts.get(name)]
            return ", ".join([str(facts.get("disposition")), *notes])
        case EventType.LINK_PROPOSED:
            return f"propose link: {facts.get('relation')}"
        case EventType.LINK_DECIDED:
            return f"{'confirm' if facts.get('confirmed') else 'reject'} link: {facts.get('relation')}"
        case EventType.EVENT_WITHDRAWN:
            return f"undo {str(facts.get('event'))[:12]}"
        case EventType.PACKET_ISSUED:
            return f"issue {event.subject}"
        case _:
            return event.type.partition("/")[0].replace(".", " ").replace("_", " ")
