"""Which bodies stay on the device that wrote them. Every header is shared, so all members reach the same state."""

from collections.abc import Callable, Sequence
from functools import cache

from muniment.app.governance.screening import fingerprint
from muniment.app.ledger.events import body_of
from muniment.models.ledger.events import Event, EventType
from muniment.models.memories.claim import Claim
from muniment.models.vocabulary import Boundary


class Privacy:
    """`about` gives the events with a subject. Answers are remembered, so make one for each transaction."""

    def __init__(self, about: Callable[[str], Sequence[Event]]) -> None:
        self._about = about
        self._is_private = cache(self._holds_private)

    def stays_home(self, event: Event) -> bool:
        """A reason, repeat or receipt may quote whatever its memory, its batch or its packet holds."""
        if event.type == EventType.MEMORY_PROPOSED:
            return _declared_private(event) or self._made_private(event)
        if event.type == EventType.PACKET_RETURNED:
            return True  # An agent's trace has no boundary of its own, and may quote anything that it ever read.
        return any(self._is_private(each) for each in event.header.subjects if each.startswith(("m-", "b-", "p-")))

    def _holds_private(self, subject: str) -> bool:
        events = self._about(subject)
        if subject.startswith("b-"):
            return any(self._is_private(m) for event in events for m in event.header.subjects if m.startswith("m-"))
        if subject.startswith("p-"):
            return any(_declared_private(event) for event in events if event.type == EventType.PACKET_ISSUED)
        return any(self.stays_home(event) for event in events if event.type == EventType.MEMORY_PROPOSED)

    def _made_private(self, proposal: Event) -> bool:
        """Whether an edit has since given the same words the private boundary."""
        successors = {link.subject for link in self._about(proposal.subject) if link.decides_succession}
        later = (event for each in successors - {proposal.subject} for event in self._about(each))
        return any(_declared_private(event) and _words(proposal) in (None, _words(event)) for event in later)


def _declared_private(event: Event) -> bool:
    return event.header.facts.get("boundary") == Boundary.PRIVATE


def _words(proposal: Event) -> str | None:
    claim = body_of(proposal, Claim)
    return fingerprint(claim.content) if claim else None
