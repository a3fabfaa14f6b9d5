"""These rules say which bodies stay on their device. Every header is shared, so all members reach the same state."""

from collections.abc import Callable, Sequence
from functools import cache

from muniment.models.ledger.events import Event, EventType
from muniment.models.memories.memory import Lookup
from muniment.models.vocabulary import Boundary


class Privacy:
    """`about` gives the events with a subject. Answers are remembered, so make one for each transaction."""

    def __init__(self, about: Callable[[str], Sequence[Event]], lookup: Lookup) -> None:
        self._about = about
        self._lookup = lookup
        self._is_private = cache(self._holds_private)

    def stays_on_device(self, event: Event) -> bool:
        """A reason, repeat or receipt may quote whatever its memory, its batch or its packet holds."""
        if event.type == EventType.MEMORY_PROPOSED:
            return _declared_private(event) or self._is_private(event.subject)
        if event.type == EventType.PACKET_RETURNED:
            return True  # An agent's trace has no boundary of its own, and may quote anything that it ever read.
        return any(self._is_private(each) for each in event.header.subjects if each.startswith(("m-", "b-", "p-")))

    def _holds_private(self, subject: str) -> bool:
        if subject.startswith("m-") and (memory := self._lookup(subject)):
            return memory.facts.boundary is Boundary.PRIVATE
        events = self._about(subject)
        if subject.startswith("b-"):
            return any(self._is_private(m) for event in events for m in event.header.subjects if m.startswith("m-"))
        declaring = EventType.PACKET_ISSUED if subject.startswith("p-") else EventType.MEMORY_PROPOSED
        return any(_declared_private(event) for event in events if event.type == declaring)


def _declared_private(event: Event) -> bool:
    return event.header.facts.get("boundary") == Boundary.PRIVATE
