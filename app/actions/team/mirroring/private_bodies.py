"""On request, private bodies travel between one person's devices, encrypted to those devices alone.

They follow their headers in segments of their own. Each body is encrypted separately, so that a member who cannot read
it can still take it out of the mirror when its memory is erased.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from muniment.app.actions.team.mirroring import bodies
from muniment.app.ledger import age
from muniment.app.ledger.encoding import digest, from_base64, to_base64
from muniment.app.ledger.events import SALT_BYTES
from muniment.app.store import mirrored
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.ledger.events import Body, Event, EventType, Exhibit
from muniment.models.mirror import Segment


def withheld(view: ReadTransaction, events: Sequence[Event]) -> list[Event]:
    """Return the events whose bodies are kept from teammates. An agent's trace never leaves its device."""
    held = [event for event in events if event.body and event.type != EventType.PACKET_RETURNED]
    shared, erased = bodies.meant_for_all(view, held), mirrored.erased_among(view, held)
    return [event for event in held if event.id not in shared and not bodies.is_erased(event, erased)]


def seal(events: Iterable[Event], devices: Sequence[str]) -> dict[str, str]:
    recipients = [age.device_recipient(device) for device in devices]
    return {event.id: to_base64(age.encrypt(b"".join(event.body), recipients)) for event in events if event.body}


def unsealed(segment: Segment, identity: age.Identity) -> Segment:
    """Put in place the sealed bodies that this device can open. They are then checked like any other body."""

    def exhibits() -> Iterator[Exhibit]:
        for shown in segment.events:
            body = _opened(segment.sealed.get(digest(shown.header.encode())), identity)
            yield shown.but(salt=to_base64(body.salt), body=body.data.decode(errors="replace")) if body else shown

    return segment.but(events=tuple(exhibits())) if segment.sealed else segment


def _opened(sealed: str | None, identity: age.Identity) -> Body | None:
    with suppress(age.NotForUs, ValueError):
        if sealed:
            opened = age.decrypt(from_base64(sealed), [identity])
            return Body(opened[:SALT_BYTES], opened[SALT_BYTES:])
    return None
