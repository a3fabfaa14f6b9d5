"""Finding the events that were dated by a clock which ran too far ahead to be believed."""

from muniment.app.ledger.events import LONGEST_LEAP
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.ledger.events import Event, EventType
from muniment.models.vocabulary import Disposition

_DATED = (Disposition.PROMOTE, Disposition.RETIRE)


def heads(view: ReadTransaction) -> list[Event]:
    """Of the chains whose last event is misdated. It reads no other."""
    return _beyond_belief(view, "id IN (SELECT hash FROM chain WHERE at > ?)")


def postponed(view: ReadTransaction) -> list[Event]:
    """The promotions and retirements that wait for their wrong dates. It reads every event's time."""
    decisions = (each for each in _beyond_belief(view, "at > ?") if each.type == EventType.MEMORY_DECIDED)
    return [
        event
        for event in decisions
        if event.header.facts.get("disposition") in _DATED
        if (memory := view.memory(event.subject)) and event.id in memory.decisions
    ]


def _beyond_belief(view: ReadTransaction, condition: str) -> list[Event]:
    return list(view.ledger.matching(f"WHERE {condition}", view.now + LONGEST_LEAP))
