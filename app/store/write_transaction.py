"""A write transaction stores events, and brings their projections up to date before it commits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from muniment.app.governance.authority import ROSTER, Roster
from muniment.app.governance.compatibility import format_for
from muniment.app.governance.locality import unsettled_by
from muniment.app.governance.state import memories_named
from muniment.app.ledger.encoding import letters
from muniment.app.ledger.events import SALT_BYTES, Position, salted, seal, tick
from muniment.app.ledger.signatures import Signer
from muniment.app.store.database import Connection
from muniment.app.store.heard_phrases import HeardPhrases
from muniment.app.store.ledger import Ledger
from muniment.app.store.projection import BODIES_RESTORED, project, project_receipt
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Instant
from muniment.models.ledger.events import Event, EventType, Head, Heads, Lane
from muniment.models.progress import Progress, silent
from muniment.models.value import Value

Entropy = Callable[[int], bytes]


@dataclass(frozen=True)
class Installation:
    """It says who writes, and from where."""

    workspace: str
    device: Signer
    place: str
    """It differs in a copied or restored workspace, which must not continue the original's chains."""
    entropy: Entropy
    heard: HeardPhrases


class WriteTransaction(ReadTransaction):
    def __init__(
        self, connection: Connection, wall: Instant, roster_of: Callable[[Ledger], Roster], writer: Installation
    ) -> None:
        super().__init__(connection, wall, roster_of)
        self.writer = writer
        self.progress: Progress = silent
        self.appended = 0
        self._clock = self.ledger.clock()
        self.now = max(wall, self._clock[0])
        self._heads = self.ledger.heads()
        self._seen: dict[str, Heads] = {}
        self._stale: dict[str, None] = {}
        self._chain_suffix = self._own_chains()

    def new_id(self, prefix: str) -> str:
        while self.ledger.ids_about(fresh := f"{prefix}-{letters(self.writer.entropy(16))}"):
            pass
        return fresh

    def follow_wall_clock(self) -> None:
        """Date this transaction's events by the wall clock, even if earlier events are dated later."""
        self.now, self._clock = self.wall, (self.wall, 0)

    def own_chain(self, lane: Lane) -> str:
        return f"{lane}-{self._chain_suffix}"

    def head(self, chain: str) -> Head | None:
        return self._heads.get(chain)

    def append(
        self,
        kind: EventType,
        subjects: Sequence[str | None],
        facts: Value | None = None,
        body: Value | None = None,
        *,
        reviewer: Signer | None = None,
        lane: Lane = Lane.INTAKE,
    ) -> Event:
        """Sign a new event: with a reviewer's key on the reviews chain, otherwise with the device's on `lane`."""
        chain = self.own_chain(Lane.REVIEWS if reviewer else lane)
        self._clock = tick(self._clock, self.now)
        head, seen = self._heads.get(chain), self._newly_seen(chain)
        at = Position(self.writer.workspace, chain, head, seen, self._clock, format_for(facts, body))
        sealed_body = salted(body, self.writer.entropy(SALT_BYTES)) if body else None
        event = seal(at, reviewer or self.writer.device, kind, list(filter(None, subjects)), facts, sealed_body)
        if ROSTER not in subjects:
            self.roster.require(event, self.memory)
        self.add(event)
        self.appended += 1
        return event

    def add(self, event: Event) -> None:
        """Store the next event of any chain. Whoever did not just sign it must have checked it."""
        project_receipt(self.db, self.ledger.add(event), event)
        self._heads[event.header.chain] = Head(event.header.seq, event.id)
        self.touch(memories_named(event))
        if unsettled := unsettled_by(event):
            self.touch([each for other in self.ledger.about(*unsettled) for each in memories_named(other)])
        if ROSTER in event.header.subjects:
            self.__dict__.pop("roster", None)

    def restore_body(self, event: Event) -> None:
        """Give a stored event the body that it lacked. The caller must have checked it."""
        project_receipt(self.db, self.ledger.restore_body(event), event)
        self.touch(memories_named(event))
        self.settings.increment(BODIES_RESTORED)

    def touch(self, memory_ids: Sequence[str]) -> None:
        """Have these refolded before they are next read."""
        self._stale.update(dict.fromkeys(memory_ids))

    def refresh(self) -> None:
        if self._stale:
            stale, self._stale = self._stale, {}
            self._memories.clear()
            project(self.db, self.roster, stale, self.progress)

    def finish(self) -> None:
        self.refresh()
        for chain, seen in self._seen.items():
            self.settings.put(f"seen by {chain}", seen)

    def _own_chains(self) -> str:
        place, suffix = self.settings.get("chains", ["", ""])
        if place != self.writer.place:
            suffix = letters(self.writer.entropy(16), 14)
            self.settings.put("chains", [self.writer.place, suffix])
        return suffix

    def _newly_seen(self, chain: str) -> Heads:
        """A reviewer's event records every chain. Were intake to do so, each proposal would grow with the team."""
        if chain[0] == Lane.RECEIPTS:
            return {}
        if chain not in self._seen:
            stored: dict[str, tuple[int, str]] = self.settings.get(f"seen by {chain}", {})
            self._seen[chain] = {other: Head(*head) for other, head in stored.items()}
        seen = self._seen[chain]
        watched = (
            self._heads.keys() if chain[0] == Lane.REVIEWS else self._heads.keys() & {self.own_chain(Lane.REVIEWS)}
        )
        moved = {
            other: self._heads[other]
            for other in watched
            if other != chain and other[0] != Lane.RECEIPTS and seen.get(other) != self._heads[other]
        }
        seen.update(moved)
        return moved
