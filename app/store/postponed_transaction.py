"""This write transaction needs no write lock, because what it writes goes into a `PostponedWrite`."""

from collections.abc import Callable, Iterable, Sequence

from muniment.app.governance.authority import Roster
from muniment.app.governance.screening import fingerprint
from muniment.app.governance.state import fold, memories_named
from muniment.app.ledger.encoding import letters
from muniment.app.ledger.events import exhibit, read_exhibit
from muniment.app.store.database import Connection
from muniment.app.store.ledger import Ledger
from muniment.app.store.postponed import PostponedWrite
from muniment.app.store.write_transaction import Installation, WriteTransaction
from muniment.models.instants import Instant
from muniment.models.ledger.events import Event, Head, Lane
from muniment.models.memories.memory import Memory

_UNSIGNED_TABLES = ("manifest", "session")


class _LedgerWithPostponed(Ledger):
    """It finds, by subject or by id, both the stored events and the postponed ones."""

    def __init__(self, connection: Connection, wall: Instant) -> None:
        super().__init__(connection, wall)
        self.postponed: dict[str, list[Event]] = {}

    def about(self, *subjects: str) -> list[Event]:
        more = {event.id: event for subject in subjects for event in self.postponed.get(subject, ())}
        return [*super().about(*subjects), *more.values()]

    def ids_about(self, subject: str) -> list[str]:
        return [*super().ids_about(subject), *(event.id for event in self.postponed.get(subject, ()))]

    def starting_with(self, prefix: str) -> list[Event]:
        more = {event.id: event for events in self.postponed.values() for event in events}
        return [*super().starting_with(prefix), *(more[each] for each in more if each.startswith(prefix))][:2]

    def subjects_starting_with(self, prefix: str, limit: int = -1) -> list[str]:
        more = (subject for subject in self.postponed if subject.startswith(prefix))
        return list(dict.fromkeys([*super().subjects_starting_with(prefix, limit), *more]))


class PostponedTransaction(WriteTransaction):
    """It reads the last committed state together with the earlier postponed writes. Its connection is its own."""

    def __init__(
        self,
        connection: Connection,
        wall: Instant,
        roster_of: Callable[[Ledger], Roster],
        writer: Installation,
        earlier: Sequence[PostponedWrite],
    ) -> None:
        _hide_unsigned_tables(connection)
        super().__init__(connection, wall, roster_of, writer)
        self.ledger = self._ledger = _LedgerWithPostponed(connection, wall)
        self._folded: dict[str, Memory] = {}
        self._new: list[Event] = []
        for write in earlier:
            for name, (before, after) in write.settings.items():
                self.settings.replace_stored(name, before, after)
            for event in map(read_exhibit, write.events):
                if (head := self.head(event.header.chain)) is None or event.header.seq > head.seq:
                    self._hold(event)
        self._settings_before = self._stored_settings()

    def own_chain(self, lane: Lane) -> str:
        """The long write may be extending the usual chains. No decision is ever postponed."""
        usual = super().own_chain(lane)
        return usual if lane is Lane.REVIEWS else f"{lane}-{letters(f'postponed {usual}'.encode(), 14)}"

    def add(self, event: Event) -> None:
        self._hold(event)
        self._new.append(event)

    def refresh(self) -> None:
        if self._stale:
            stale, self._stale = self._stale, {}
            self._folded |= fold(self.ledger.lines_of(stale), self.roster)

    def memory(self, memory_id: str) -> Memory | None:
        stored = super().memory(memory_id)
        return self._folded.get(memory_id, stored)

    def memories(self, ids: Iterable[str]) -> list[Memory]:
        return [memory for memory in map(self.memory, ids) if memory]

    def with_text(self, content: str) -> list[Memory]:
        found, wanted = {each.id: each for each in super().with_text(content)}, fingerprint(content)
        found |= {
            each.id: each for each in self._folded.values() if each.claim and fingerprint(each.claim.content) == wanted
        }
        return list(found.values())

    def written(self) -> PostponedWrite:
        self.finish()
        before, after = self._settings_before, self._stored_settings()
        return PostponedWrite(
            events=tuple(exhibit(event, with_body=True) for event in self._new),
            settings={name: (before.get(name), value) for name, value in after.items() if value != before.get(name)},
            rows=tuple((table, values) for table in _UNSIGNED_TABLES for values in _rows_in_sql(self.db, table)),
        )

    def _hold(self, event: Event) -> None:
        for subject in set(event.header.subjects):
            self._ledger.postponed.setdefault(subject, []).append(event)
        self._heads[event.header.chain] = Head(event.header.seq, event.id)
        self._clock = max(self._clock, event.header.clock)
        self.touch(memories_named(event))

    def _stored_settings(self) -> dict[str, str]:
        return dict(self.db.execute("SELECT name, value FROM setting"))


def _hide_unsigned_tables(db: Connection) -> None:
    """Temporary tables of the same names take this connection's writes, and need no lock."""
    for table in ("setting", *_UNSIGNED_TABLES):
        (definition,) = db.execute("SELECT sql FROM main.sqlite_master WHERE name = ?", (table,)).fetchone()
        db.execute(definition.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
    db.execute("INSERT INTO temp.setting SELECT * FROM main.setting")


def _rows_in_sql(db: Connection, table: str) -> list[str]:
    columns = ", ".join(f"quote({name})" for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,)))
    return [", ".join(row) for row in db.execute(f"SELECT {columns} FROM temp.{table}")]
