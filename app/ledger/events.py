"""This module seals, reads and checks single events."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import orjson
from pydantic import ValidationError

from muniment.app.ledger.encoding import canonical, digest, from_base64, letters, sparse, to_base64
from muniment.app.ledger.signatures import Signer, signed_by
from muniment.models.errors import Damaged, UpgradeNeeded
from muniment.models.instants import DAY, Instant
from muniment.models.ledger.events import (
    FORMAT,
    HARMLESS_TO_SKIP,
    NEWEST_EVENT_FORMAT,
    Body,
    Clock,
    Event,
    EventType,
    Exhibit,
    Head,
    Header,
    Heads,
)
from muniment.models.value import Value

SALT_BYTES = 16
LONGEST_LEAP = 30 * DAY
"""The ledger's time does not follow a clock that is further ahead than this."""
_DOMAIN = b"muniment event\n"  # The device key also signs DSSE envelopes; neither can pass for the other.
_RESTORE = "Run `muniment audit`, and restore a backup if it confirms the damage."

V = TypeVar("V", bound=Value)


@dataclass(frozen=True, slots=True)
class Position:
    """A position says where the next event goes, and what its writer has seen."""

    workspace: str
    chain: str
    head: Head | None
    seen: Heads
    clock: Clock
    format: int = FORMAT


def workspace_id(root_key: str) -> str:
    """The id is derived from the founder's key, so that no other key can found the same workspace."""
    return "w-" + letters(root_key.encode(), 24)


def tick(latest: Clock, wall: Instant) -> Clock:
    """Advance a hybrid clock, which follows the wall clock and never runs back from `latest`."""
    return (wall, 0) if wall > latest[0] else (latest[0], latest[1] + 1)


def salted(value: Value, salt: bytes) -> Body:
    return Body(salt, canonical(sparse(value)))


def seal(
    at: Position, signer: Signer, kind: EventType, subjects: Sequence[str], facts: Value | None, body: Body | None
) -> Event:
    signed = canonical(
        {
            "format": at.format,
            "workspace": at.workspace,
            "chain": at.chain,
            "seq": at.head.seq + 1 if at.head else 1,
            "prev": at.head.hash if at.head else None,
            "seen": {chain: list(head) for chain, head in at.seen.items()},
            "clock": at.clock,
            "actor": signer.key,
            "type": kind,
            "critical": kind not in HARMLESS_TO_SKIP,
            "subjects": subjects,
            "facts": sparse(facts) if facts else {},
            "body": digest(*body) if body else None,
        }
    )
    return read(signed, signer.sign(_DOMAIN + signed), body)


def read(signed: bytes, signature: bytes, body: Body | None) -> Event:
    """Parse an event without believing it; `check` says whether to."""
    try:
        return Event(digest(signed), Header.model_validate_json(signed), signed, signature, body)
    except ValidationError:
        if _format_of(signed) > NEWEST_EVENT_FORMAT:
            raise UpgradeNeeded("An event") from None
        raise Damaged("An event's header cannot be read.", _RESTORE) from None


def check(event: Event) -> None:
    """Raise unless the actor signed this header, and the body is the one that it commits to."""
    if not signed_by(event.header.actor, _DOMAIN + event.signed, event.signature):
        raise Damaged(f"Event {event.id[:12]} does not carry its actor's signature.", _RESTORE)
    check_body(event)


def check_body(event: Event) -> None:
    if event.body and (len(event.body.salt) != SALT_BYTES or digest(*event.body) != event.header.body):
        raise Damaged(f"The body of event {event.id[:12]} is not the one that was signed.", _RESTORE)


def body_of(event: Event, model: type[V]) -> V | None:
    """Return None if the body is erased, was never sent, or is not what its type requires."""
    try:
        return model.model_validate_json(event.body.data) if event.body else None
    except ValidationError:
        return None


def facts_of(event: Event, model: type[V]) -> V | None:
    """Return None for malformed facts. Such an event counts for nothing, on every replica alike."""
    try:
        return model.model_validate(event.header.facts)
    except ValidationError:
        return None


def exhibit(event: Event, *, with_body: bool = False) -> Exhibit:
    shown = Exhibit(header=event.signed.decode(), signature=to_base64(event.signature))
    if with_body and event.body:
        return shown.but(salt=to_base64(event.body.salt), body=event.body.data.decode())
    return shown


def admit(shown: Exhibit) -> Event:
    """Return the event behind an exhibit, having checked it."""
    check(event := read_exhibit(shown))
    return event


def read_exhibit(shown: Exhibit) -> Event:
    """Parse an exhibit without believing it."""
    try:
        body = Body(from_base64(shown.salt), shown.body.encode()) if shown.salt and shown.body else None
        return read(shown.header.encode(), from_base64(shown.signature), body)
    except ValueError:
        raise Damaged("An enclosed event is not valid base64.", "Ask for the file again.") from None


def _format_of(signed: bytes) -> int:
    try:
        return int(orjson.loads(signed)["format"])
    except (ValueError, TypeError, KeyError):
        return 0
