"""Memory read from the signed events themselves, for whatever must not rest on an editable row."""

from muniment.app.governance.authority import ROSTER, Roster
from muniment.app.governance.state import fold
from muniment.app.governance.statement import statement_salt
from muniment.app.ledger.events import check, check_body
from muniment.app.store.ledger import Ledger
from muniment.models.events import Event, Heads
from muniment.models.memory import Memory

_checked: set[tuple[str, bytes]] = set()


def check_once(event: Event) -> Event:
    """Each signature is checked once in a process; the body, which it only commits to, every time."""
    if (event.id, event.signature) in _checked:
        check_body(event)
    else:
        check(event)
        _checked.add((event.id, event.signature))
    return event


def within(snapshot: Heads, event: Event) -> bool:
    head = snapshot.get(event.header.chain)
    return head is not None and event.header.seq <= head.seq


def roster_at(ledger: Ledger, root: str, snapshot: Heads) -> Roster:
    return Roster.of(root, [check_once(event) for event in ledger.about(ROSTER) if within(snapshot, event)])


def memories_at(ledger: Ledger, roster: Roster, snapshot: Heads) -> dict[str, Memory]:
    """All memory as it stood. This reads the whole ledger, and checks no signature."""
    return fold((event for event in ledger.events() if within(snapshot, event)), roster)


class Witness:
    """Answers for single memories at one snapshot, having checked every event that bears on them."""

    def __init__(self, ledger: Ledger, roster: Roster, snapshot: Heads) -> None:
        self.roster = roster
        self._ledger = ledger
        self._snapshot = snapshot
        self._memories: dict[str, Memory | None] = {}
        self._events: dict[str, Event] = {}

    def memory(self, memory_id: str) -> Memory | None:
        if memory_id not in self._memories:
            events = [check_once(each) for each in self._ledger.lines_of([memory_id]) if within(self._snapshot, each)]
            self._events.update((event.id, event) for event in events)
            self._memories.update({memory_id: None, **fold(events, self.roster)})
        return self._memories[memory_id]

    def salt(self, memory_id: str) -> bytes:
        memory = self.memory(memory_id)
        body = self._events[memory.event].body if memory else None
        return statement_salt(body) if body else b""

    def rulings(self, memory_id: str) -> list[Event]:
        memory = self.memory(memory_id)
        rulings = memory.rulings if memory else ()
        return [self._events[each] for ruling in rulings for each in (ruling.event, ruling.warrant) if each]
