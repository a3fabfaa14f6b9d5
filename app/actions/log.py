"""The signed events, as a person reads them."""

from itertools import islice

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.state import memories_named
from muniment.app.ledger.events import body_of
from muniment.app.store.view import View
from muniment.models.events import Event, EventType, Lane
from muniment.models.facts import Reason
from muniment.models.instants import Time
from muniment.models.value import Value


class LogEntry(Value):
    id: str
    at: Time
    type: str
    by: str
    what: str
    memories: tuple[str, ...]
    decision: str | None
    reason: str


class _Authored(Value):
    author: str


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
