"""These actions put the signed events into words for a person."""

from collections.abc import Mapping
from itertools import islice

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.state import memories_named
from muniment.app.ledger.events import body_of
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Time
from muniment.models.ledger.events import Event, EventType, Lane
from muniment.models.ledger.facts import Reason
from muniment.models.packets.grant import Grant
from muniment.models.value import Value
from muniment.models.vocabulary import Disposition

_DECIDED: Mapping[str, str] = {
    Disposition.PROMOTE: "promoted",
    Disposition.REJECT: "rejected",
    Disposition.MERGE: "merged",
    Disposition.ESCALATE: "escalated",
    Disposition.DEFER: "deferred",
    Disposition.RETIRE: "retired",
    Disposition.RETRACT: "retracted",
}
_DID: Mapping[str, str] = {
    EventType.WORKSPACE_FOUNDED: "founded the workspace",
    EventType.DEVICE_AUTHORISED: "authorised a device",
    EventType.DEVICE_REMOVED: "removed a device",
    EventType.DEVICE_NAMED: "took a name",
    EventType.PRIVATE_SYNC_SET: "set whether private memory syncs",
    EventType.KEY_ROTATED: "replaced their keys",
    EventType.POLICY_SET: "set the cooling policy",
    EventType.MEMORY_COOLED: "cooled",
    EventType.MEMORY_WARMED: "warmed",
    EventType.MEMORY_PROPOSED: "proposed",
    EventType.MEMORY_REPEATED: "proposed again",
    EventType.MEMORY_PUT_FORWARD: "put forward",
    EventType.MEMORY_TAKEN_BACK: "took back its proposal",
    EventType.MEMORY_ERASED: "erased",
    EventType.CLOCK_CORRECTED: "corrected the clock",
    EventType.PACKET_RETURNED: "handed in a return",
}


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
    """Return the events that reached this device last, in the order in which they were signed."""
    with workspace.reading() as view:
        latest = islice(view.ledger.events(newest_first=True, receipts=receipts), limit)
        return [log_entry(view, event) for event in sorted(latest, key=lambda event: event.order)]


def log_entry(view: ReadTransaction, event: Event) -> LogEntry:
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
        what=_what(view, event),
        memories=tuple(memories_named(event)),
        decision=event.batch,
        reason=(body_of(event, Reason) or Reason()).reason,
    )


def _what(view: ReadTransaction, event: Event) -> str:
    """Say what the signer did. An event of a type that this release does not know is called by that type."""
    facts = event.header.facts
    relation = str(facts.get("relation")).replace("_", " ")
    match event.type:
        case EventType.MEMORY_DECIDED:
            notes = [name.replace("_", " ") for name in ("must_keep", "ruled_out", "needs_second") if facts.get(name)]
            return ", ".join([_DECIDED.get(str(facts.get("disposition")), "decided"), *notes])
        case EventType.LINK_PROPOSED:
            return f"proposed a link: {relation}"
        case EventType.LINK_DECIDED:
            return f"{'confirmed' if facts.get('confirmed') else 'rejected'} a link: {relation}"
        case EventType.EVENT_WITHDRAWN:
            return f"undo of {str(facts.get('event'))[:12]}"
        case EventType.RULE_SET:
            return f"set rule {event.subject}: {facts.get('mode')}"
        case EventType.RULE_APPLIED:
            return f"promoted by rule {facts.get('rule')}"
        case EventType.PACKET_ISSUED:
            return f"issued {event.subject}"
        case EventType.MEMBER_ADMITTED:
            return f"admitted {view.roster.name_of(str(facts.get('device')))} as {facts.get('role')}"
        case EventType.MEMBER_REMOVED:
            return f"removed {view.roster.name_of(str(facts.get('member')))}"
        case EventType.TWO_PERSON_SET:
            return f"set the two-person policy: {facts.get('stakes', 'off')}"
        case EventType.GRANT_SET if grant := body_of(event, Grant):
            return f"{'revoked' if grant.revoked else 'set'} the grant of {grant.agent}"
        case _:
            return _DID.get(event.type, event.type)
