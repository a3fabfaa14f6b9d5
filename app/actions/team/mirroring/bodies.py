"""This module chooses which bodies travel with their headers, and gets back those that went missing.

A signature covers only a body's hash, so whoever passes an event on can leave its body out. Where no erasure or private
boundary explains that, this device asks for the body in its tip, and any member who has it sends the event again.
"""

from collections.abc import Collection, Sequence

from muniment.app.governance.privacy import Privacy
from muniment.app.governance.state import memories_named
from muniment.app.store import mirrored
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.ledger.events import Event, EventType


def is_erased(event: Event, erased: set[str]) -> bool:
    """Say whether an erasure covers the event's body. A tombstone keeps its own reason."""
    return event.type != EventType.MEMORY_ERASED and not erased.isdisjoint(memories_named(event))


def meant_for_all(view: ReadTransaction, events: Sequence[Event]) -> set[str]:
    """Return the ids of the events whose bodies every member should have."""
    if not events:
        return set()
    privacy, erased = Privacy(view.ledger.about, view.memory), mirrored.erased_among(view, events)
    return {
        each.id
        for each in events
        if each.header.body and not (is_erased(each, erased) or privacy.stays_on_device(each))
    }


def account_for(
    change: WriteTransaction, arrived: Sequence[Event], new: Sequence[Event], sealed: Collection[str]
) -> None:
    """Take in the bodies that were lacking or that came sealed, and note those that the new events lack."""
    before = set(mirrored.lacking(change))
    # An undo can lower a boundary, and so call for a body that had rightly stayed at home.
    undone = {each for event in new if event.type == EventType.EVENT_WITHDRAWN for each in memories_named(event)}
    bodiless = [event for event in (*new, *change.ledger.lines_of(undone)) if event.body is None]
    lacking = before | meant_for_all(change, bodiless)
    absent = lacking | {each for each in sealed if change.ledger.body(each) is None}
    found = [event for event in arrived if event.body and event.id in absent]
    for event in found:
        change.restore_body(event)
    lacking -= {event.id for event in found}
    if lacking != before:
        mirrored.keep_lacking(change, lacking)


def stop_asking_for_the_explained(change: WriteTransaction) -> None:
    """A tombstone, or the private version that explains an absence, may have arrived since."""
    if lacking := mirrored.lacking(change):
        mirrored.keep_lacking(change, meant_for_all(change, mirrored.events_named(change, lacking)))


def to_resend(view: ReadTransaction, wanted: Sequence[str]) -> list[Event]:
    """Return the wanted events that may be shared. Asking gets a member nothing that they would not be sent."""
    held = [event for event in mirrored.events_named(view, wanted) if event.body]
    shared = meant_for_all(view, held)
    return [event for event in held if event.id in shared]
