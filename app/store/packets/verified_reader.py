"""This module reads memory from the signed events themselves, for whatever must not rest on an editable row."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from muniment.app.governance.authority import ROSTER, Roster
from muniment.app.governance.lineage import with_boundaries
from muniment.app.governance.state import fold, memories_named
from muniment.app.governance.statement import statement_salt
from muniment.app.ledger.events import check, check_body
from muniment.app.packets.corpus import Entry, entry_of
from muniment.app.store.ledger import Ledger
from muniment.models.ledger.events import Event, EventType, Heads, Lane
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Boundary

_SIGNATURES_KEPT = 50_000
_checked: set[tuple[str, bytes]] = set()
"""A signature that was good once is good in every workspace, so this memo belongs to the process."""


def check_once(event: Event) -> Event:
    """Each signature is checked once in a process; the body, which it only commits to, every time."""
    if (event.id, event.signature) in _checked:
        check_body(event)
    else:
        check(event)
        if len(_checked) >= _SIGNATURES_KEPT:
            _checked.clear()
        _checked.add((event.id, event.signature))
    return event


def within(snapshot: Heads, event: Event) -> bool:
    head = snapshot.get(event.header.chain)
    return head is not None and event.header.seq <= head.seq


def roster_at(ledger: Ledger, root: str, snapshot: Heads) -> Roster:
    return Roster.of(root, [check_once(event) for event in ledger.about(ROSTER) if within(snapshot, event)])


def memories_at(ledger: Ledger, roster: Roster, snapshot: Heads) -> dict[str, Memory]:
    """Return all memory as it stood. This reads the whole ledger, and checks no signature."""
    return fold((event for event in ledger.events() if within(snapshot, event)), roster)


def raised_between(ledger: Ledger, root: str, then: Heads, later: Heads) -> dict[str, Boundary]:
    """Return the memories whose boundary rose between two snapshots, each with its boundary at the later one."""
    reviews = (chain for chain in later if chain[0] == Lane.REVIEWS)
    decisions = (event for chain in reviews for event in ledger.chain(chain, then[chain].seq if chain in then else 0))
    events = ledger.lines_of(each for event in decisions if within(later, event) for each in memories_named(event))
    before, after = (
        fold((event for event in events if within(snapshot, event)), roster_at(ledger, root, snapshot))
        for snapshot in (then, later)
    )
    boundaries = {each: after[each].facts.boundary for each in before.keys() & after.keys()}
    return {each: boundary for each, boundary in boundaries.items() if not before[each].facts.boundary.admits(boundary)}


@dataclass
class Findings:
    """This is what readers have checked so far. A memory's part holds until its line has a new event."""

    memories: dict[str, Memory | None] = field(default_factory=dict)
    events: dict[str, Event] = field(default_factory=dict)
    entries: dict[str, Entry | None] = field(default_factory=dict)

    def without(self, memory_ids: Iterable[str]) -> "Findings":
        kept = Findings(self.memories.copy(), self.events.copy(), self.entries.copy())
        for memory_id in memory_ids:
            kept.memories.pop(memory_id, None)
            kept.entries.pop(memory_id, None)
        return kept


class VerifiedReader:
    """It answers for single memories at one snapshot, having checked every event that bears on them."""

    def __init__(
        self,
        ledger: Ledger,
        roster: Roster,
        snapshot: Heads,
        findings: Findings | None = None,
        boundaries: Mapping[str, Boundary] | None = None,
    ) -> None:
        """`boundaries` stand in for those that some memories had at the snapshot."""
        self.roster = roster
        self._boundaries = boundaries or {}
        self._ledger = ledger
        self._snapshot = snapshot
        self._found = findings or Findings()

    def memory(self, memory_id: str) -> Memory | None:
        if memory_id not in self._found.memories:
            self.establish([memory_id])
        return self._found.memories[memory_id]

    def entry(self, memory_id: str) -> Entry | None:
        """Return what the index ought to say of this memory."""
        if memory_id not in self._found.entries:
            memory = self.memory(memory_id)
            self._found.entries[memory_id] = entry_of(memory) if memory else None
        return self._found.entries[memory_id]

    def salt(self, memory_id: str) -> bytes:
        memory = self.memory(memory_id)
        body = self._found.events[memory.event].body if memory else None
        return statement_salt(body)

    def rulings(self, memory_id: str) -> list[Event]:
        """Return the events that prove a memory's standing: every approval, and the latest decisions."""
        if (memory := self.memory(memory_id)) is None:
            return []
        decided = (each for ruling in memory.rulings for each in (ruling.event, ruling.warrant) if each)
        return [
            self._found.events[each] for each in dict.fromkeys([*(one.event for one in memory.approvers), *decided])
        ]

    def establish(self, memory_ids: Iterable[str]) -> None:
        """Check several now, which costs less than each when it is first asked for."""
        unknown = [each for each in memory_ids if each not in self._found.memories]
        if not unknown:
            return
        events = [each for each in self._ledger.lines_of(unknown) if within(self._snapshot, each)]
        # A signed decision holds the hash of the proposal that it decides, so that needs no signature checked.
        vouched = {str(each.header.facts.get("version")) for each in events if self._is_decision(each)}
        for event in events:
            (check_body if event.id in vouched and event.type == EventType.MEMORY_PROPOSED else check_once)(event)
        self._found.events.update((event.id, event) for event in events)
        self._found.memories.update(
            dict.fromkeys(unknown) | with_boundaries(fold(events, self.roster), self._boundaries)
        )

    def _is_decision(self, event: Event) -> bool:
        return event.type == EventType.MEMORY_DECIDED and self.roster.permits(event)
