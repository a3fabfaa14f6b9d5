"""This rule says what makes a run of events a chain."""

from muniment.models.ledger.events import Event, Head


def break_between(head: Head | None, event: Event) -> str | None:
    """Say why the event cannot come next after its chain's head, or None if it can."""
    header, seq = event.header, head.seq if head else 0
    if header.seq > seq + 1:
        gap = f"event {seq + 1}" if header.seq == seq + 2 else f"events {seq + 1} to {header.seq - 1}"
        return f"Chain {header.chain} lacks {gap}."
    if header.seq <= seq or header.prev != (head.hash if head else None):
        return f"Event {event.id[:12]} does not follow event {seq} of chain {header.chain}."
    return None
