"""A read transaction sees the store as it stood at one moment."""

from collections.abc import Callable, Iterable
from functools import cached_property

from muniment.app.governance.authority import Roster
from muniment.app.governance.records import to_record, version
from muniment.app.governance.screening import fingerprint
from muniment.app.store.database import Connection
from muniment.app.store.ledger import Ledger, as_list
from muniment.app.store.settings import Settings
from muniment.models.errors import BadInput, NotFound
from muniment.models.instants import Instant
from muniment.models.memories.memory import Memory
from muniment.models.record import Record
from muniment.models.vocabulary import Standing

_SHORTEST_PREFIX = 3


class ReadTransaction:
    def __init__(self, connection: Connection, wall: Instant, roster_of: Callable[[Ledger], Roster]) -> None:
        self.db = connection
        """Only the store's own query modules use the connection."""
        self.ledger = Ledger(connection, wall)
        self.settings = Settings(connection)
        self.wall = wall
        self._roster_of = roster_of
        self._memories: dict[str, Memory | None] = {}

    @cached_property
    def now(self) -> Instant:
        """It is never before the latest event that is believed, so a clock that runs behind hides no decision."""
        return max(self.wall, self.ledger.last_change())

    @cached_property
    def roster(self) -> Roster:
        return self._roster_of(self.ledger)

    def memory(self, memory_id: str) -> Memory | None:
        self.refresh()
        if memory_id not in self._memories:
            self._memories[memory_id] = next(iter(self._where("id = ?", memory_id)), None)
        return self._memories[memory_id]

    def memories(self, ids: Iterable[str]) -> list[Memory]:
        """Return those that exist, in the order asked."""
        ids = list(ids)
        found = {each.id: each for each in self._where("id IN (SELECT value FROM json_each(?))", as_list(ids))}
        return [found[each] for each in ids if each in found]

    def record(self, memory: Memory) -> Record:
        """Return the memory as a reviewer would see it now."""
        return to_record(memory, self.memory, self.now, self.now)

    def with_text(self, content: str) -> list[Memory]:
        return self._where("fingerprint = ?", fingerprint(content))

    def versions(self, object_id: str) -> list[Memory]:
        """Return the versions of one object, oldest first."""
        return self._where("object_id = ? ORDER BY recorded_at, number", object_id)

    def find(self, reference: str, among: Callable[[Memory], bool] = lambda memory: True) -> Memory | None:
        """Find a memory that `among` accepts, by its id, object id, `object_id@version` or a prefix of its id."""
        reference = reference.strip()
        if (exact := self.memory(reference.lower())) and among(exact):
            return exact
        name, _, label = reference.rpartition("@")
        versions = self.versions(reference) or [each for each in self.versions(name) if version(each) == label]
        if versions := list(filter(among, versions)):
            return max(reversed(versions), key=lambda v: (v.in_force(self.now), v.standing is not Standing.WITHDRAWN))
        prefix = "m-" + reference.lower().removeprefix("m-")
        if len(reference) < _SHORTEST_PREFIX:
            return None
        matches = list(filter(among, self._where("id >= ?1 AND id < ?1 || '~' LIMIT 50", prefix)))
        if len(matches) > 1:
            raise BadInput(f"More than one id starts with {reference}.", "Give more of the id.")
        return next(iter(matches), None)

    def get(self, reference: str, among: Callable[[Memory], bool] = lambda memory: True) -> Memory:
        memory = self.find(reference, among)
        if memory is None:
            raise NotFound(
                f"No memory has the id {reference[:80]!r}.", "Take the id from a packet, a list or a search."
            )
        return memory

    def refresh(self) -> None:
        """Bring the projections up to date with this transaction's own events. A reader has none."""

    def _where(self, condition: str, *parameters: object) -> list[Memory]:
        self.refresh()
        rows = self.db.execute(f"SELECT data FROM memory WHERE {condition}", parameters)
        return [Memory.model_validate_json(data) for (data,) in rows]
