"""The ledger stores events, and finds them through its indexes."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import orjson

from muniment.app.governance.locality import needed_by
from muniment.app.ledger.events import LONGEST_LEAP, read
from muniment.app.store.database import Connection
from muniment.models.errors import UpgradeNeeded
from muniment.models.instants import FOREVER, Instant
from muniment.models.ledger.events import KNOWN_TYPES, NEWEST_EVENT_FORMAT, Body, Clock, Event, Head, Heads, Lane

_SELECT = "SELECT signed, signature, salt, body FROM event"
_MOVE_HEAD = """
    INSERT INTO chain VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET seq = ?2, hash = ?3, at = ?4, tick = ?5
"""
_NO_RECEIPTS = f"chain NOT LIKE '{Lane.RECEIPTS}-%'"


def as_list(values: Iterable[object]) -> str:
    """Bind any number of values as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return orjson.dumps(list(values)).decode()


class Ledger:
    def __init__(self, connection: Connection, wall: Instant = FOREVER) -> None:
        """Without this device's time, every clock in the ledger is believed."""
        self._db = connection
        self._wall = wall
        self._types_noted: set[tuple[str, int]] = set()

    def about(self, *subjects: str) -> list[Event]:
        """Return the events that name any of these subjects, in their order of arrival."""
        if len(subjects) == 1:  # The usual case, which needs no temporary table.
            return list(self.matching("JOIN mention ON number = event WHERE subject = ? ORDER BY event", *subjects))
        mentioned = "SELECT event FROM mention WHERE subject IN (SELECT value FROM json_each(?))"
        return list(self.matching(f"WHERE number IN ({mentioned}) ORDER BY number", as_list(subjects)))

    def ids_about(self, subject: str) -> list[str]:
        query = "SELECT id FROM mention JOIN event ON number = event WHERE subject = ? ORDER BY event"
        return [event_id for (event_id,) in self._db.execute(query, (subject,))]

    def lines_of(self, memory_ids: Iterable[str]) -> list[Event]:
        """Return all that is needed to fold these memories, which is the events of their whole lines of succession."""
        events: dict[str, Event] = {}
        loaded: set[str] = set()
        wanted = set(memory_ids)
        while wanted:
            loaded |= wanted
            found = self.about(*wanted)
            events.update((event.id, event) for event in found)
            wanted = {each for event in found for each in needed_by(event)} - loaded
        return list(events.values())

    def body(self, event_id: str) -> Body | None:
        row = self._db.execute("SELECT salt, body FROM event WHERE id = ? AND body NOT NULL", (event_id,)).fetchone()
        return row and Body(*row)

    def event(self, event_id: str) -> Event:
        """Return an event that is known to be stored, such as one that a memory or a head names."""
        return self.starting_with(event_id)[0]

    def starting_with(self, prefix: str) -> list[Event]:
        """Return at most two events, which is enough to tell whether the prefix is unique."""
        return list(self.matching("WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2", prefix))

    def subjects_starting_with(self, prefix: str, limit: int = -1) -> list[str]:
        query = "SELECT DISTINCT subject FROM mention WHERE subject >= ?1 AND subject < ?1 || '~' LIMIT ?2"
        return [subject for (subject,) in self._db.execute(query, (prefix, limit))]

    def events(self, *, newest_first: bool = False, receipts: bool = False) -> Iterator[Event]:
        where = "" if receipts else f"WHERE {_NO_RECEIPTS}"
        return self.matching(f"{where} ORDER BY number {'DESC' if newest_first else ''}")

    def chain(self, chain: str, after: int = 0) -> Iterator[Event]:
        return self.matching("WHERE chain = ? AND seq > ? ORDER BY seq", chain, after)

    def heads(self) -> Heads:
        return {chain: Head(seq, last) for chain, seq, last in self._db.execute("SELECT id, seq, hash FROM chain")}

    def snapshot(self, as_of: Instant | None = None) -> Heads:
        """Return the heads that memory depends on. Receipts are left out, so reading changes no packet."""
        if as_of is None or as_of >= self.last_change():
            return {chain: head for chain, head in self.heads().items() if chain[0] != Lane.RECEIPTS}
        query = f"SELECT chain, max(seq), id FROM event WHERE at <= ? AND {_NO_RECEIPTS} GROUP BY chain"
        return {chain: Head(seq, last) for chain, seq, last in self._db.execute(query, (as_of,))}

    def holds(self, chain: str, head: Head) -> bool:
        query = "SELECT 1 FROM event WHERE chain = ? AND seq = ? AND id = ?"
        return bool(self._db.execute(query, (chain, *head)).fetchone())

    def clock(self) -> Clock:
        """Return the latest clock that is believed. Receipts do not count, so that reading moves no time.

        Where history runs on past the wall clock, the wall clock is behind. An event that only a leap would reach was
        dated by a clock that ran ahead, and moves nobody's time.
        """
        latest = self._latest_head(FOREVER)
        if latest[0] <= self._wall + LONGEST_LEAP:
            return latest
        query = f"SELECT at FROM event WHERE at <= ? AND {_NO_RECEIPTS} ORDER BY number DESC LIMIT 1"
        reached = self._wall
        while step := self._db.execute(query, (reached + LONGEST_LEAP,)).fetchone():
            if step[0] <= reached:
                return max(self._latest_head(reached + LONGEST_LEAP), (reached, 0))
            reached = step[0]
        return latest

    def last_change(self) -> Instant:
        return self.clock()[0]

    def last_review(self) -> Clock:
        query = f"SELECT at, tick FROM chain WHERE id LIKE '{Lane.REVIEWS}-%' AND at <= ?"
        return max(self._db.execute(query, (self.last_change(),)), default=(0, 0))

    def require_understood(self) -> None:
        for kind, version in self._db.execute("SELECT type, format FROM critical_type"):
            if version > NEWEST_EVENT_FORMAT or kind not in KNOWN_TYPES:
                raise UpgradeNeeded("An event in this workspace")

    def not_understood(self) -> list[Event]:
        """Return the events that a newer release wrote and that may not be skipped. This reads every header."""
        field = "json_extract(CAST(signed AS TEXT), '$.{}')".format
        unknown_type = f"{field('critical')} AND {field('type')} NOT IN (SELECT value FROM json_each(?2))"
        clause = f"WHERE {field('format')} > ?1 OR ({unknown_type}) ORDER BY number"
        return list(self.matching(clause, NEWEST_EVENT_FORMAT, as_list(KNOWN_TYPES)))

    def stop_only_for(self, counts: Callable[[Event], bool]) -> None:
        """Of the events that are not understood, let only those that count go on stopping writes and packets."""
        kinds = [((event.type, event.header.format), counts(event)) for event in self.not_understood()]
        self._db.executemany("DELETE FROM critical_type WHERE type = ? AND format = ?", [kind for kind, _ in kinds])
        self._db.executemany("INSERT OR IGNORE INTO critical_type VALUES (?, ?)", [kind for kind, on in kinds if on])
        self._types_noted.clear()

    def add(self, event: Event) -> int:
        """Store the next event of its chain, and return its number."""
        header = event.header
        cursor = self._db.execute(
            "INSERT INTO event (id, chain, seq, at, signed, signature, salt, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                event.id,
                header.chain,
                header.seq,
                event.at,
                event.signed,
                event.signature,
                *(event.body or (None, None)),
            ),
        )
        number = cursor.lastrowid or 0
        self.index(number, event)
        return number

    def index(self, number: int, event: Event) -> None:
        header = event.header
        self._db.executemany("INSERT INTO mention VALUES (?, ?)", [(each, number) for each in set(header.subjects)])
        self._db.execute(_MOVE_HEAD, (header.chain, header.seq, event.id, *header.clock))
        kind = header.type, header.format
        if (header.critical or header.format > NEWEST_EVENT_FORMAT) and kind not in self._types_noted:
            self._db.execute("INSERT OR IGNORE INTO critical_type VALUES (?, ?)", kind)
            self._types_noted.add(kind)

    def restore_body(self, event: Event) -> int:
        """Give a stored event the body that it arrived without, and return its number."""
        query = "UPDATE event SET salt = ?, body = ? WHERE id = ? RETURNING number"
        ((number,),) = self._db.execute(query, (*(event.body or (None, None)), event.id))
        return int(number)

    def erase_bodies(self, event_ids: Iterable[str]) -> None:
        query = "UPDATE event SET salt = NULL, body = NULL WHERE id IN (SELECT value FROM json_each(?))"
        self._db.execute(query, (as_list(event_ids),))

    def _latest_head(self, limit: Instant) -> Clock:
        query = f"SELECT at, tick FROM chain WHERE id NOT LIKE '{Lane.RECEIPTS}-%' AND at <= ?"
        return max(self._db.execute(query, (limit,)), default=(0, 0))

    def matching(self, clause: str, *parameters: object) -> Iterator[Event]:
        """The clause is the store's own SQL, to follow `FROM event`. Values go in the parameters."""
        return map(to_event, self._db.execute(f"{_SELECT} {clause}", parameters))


def to_event(row: tuple[Any, ...]) -> Event:
    signed, signature, salt, body = (each.encode() if isinstance(each, str) else each for each in row)
    return read(signed, signature, None if body is None else Body(salt or b"", body))
