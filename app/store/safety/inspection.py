"""These queries look beneath the projections, at the file's pages and the raw event rows."""

from collections.abc import Iterator
from typing import NamedTuple

from muniment.app.ledger.encoding import canonical
from muniment.app.store.database import RESTORE, Connection
from muniment.app.store.ledger import Ledger, to_event
from muniment.app.store.settings import Settings
from muniment.models.errors import Damaged
from muniment.models.ledger.events import Event, Heads
from muniment.models.vocabulary import Standing


class EventRow(NamedTuple):
    number: int
    id: str
    chain: str
    seq: int
    at: int
    stored: tuple[object, ...]

    def event(self) -> Event:
        try:
            return to_event(self.stored)
        except Damaged:
            raise Damaged(f"Event {self.seq} of chain {self.chain} cannot be read.", RESTORE) from None


def event_rows(db: Connection) -> Iterator[EventRow]:
    """Yield the raw rows, one chain after another."""
    query = (
        "SELECT number, id, chain, seq, at, CAST(signed AS BLOB), CAST(signature AS BLOB), CAST(salt AS BLOB), "
        "CAST(body AS BLOB) FROM event ORDER BY chain, seq"
    )
    return (EventRow._make((*row[:5], row[5:])) for row in db.execute(query))


def count_events(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM event").fetchone()[0])


def own_heads(db: Connection) -> Heads:
    """Return the heads of the chains that this installation writes, apart from those of postponed writes."""
    _, suffix = Settings(db).get("chains", ["", ""])
    return {chain: head for chain, head in Ledger(db).heads().items() if chain.partition("-")[2] == suffix}


def erased_ids(db: Connection) -> list[str]:
    return [each for (each,) in db.execute("SELECT id FROM memory WHERE standing = ?", (Standing.ERASED.value,))]


def events_quoting(db: Connection, text: str) -> list[Event]:
    """Return the events whose body holds the text, whatever the case of its ASCII letters."""
    query = "SELECT signed, signature, salt, body FROM event WHERE instr(lower(CAST(body AS TEXT)), lower(?))"
    return list(map(to_event, db.execute(query, (canonical(text)[1:-1].decode(),))))


def begin_with_pages(db: Connection) -> list[str]:
    """Begin a reading on a fresh connection, and say what is wrong with the file's pages and structure."""
    busy, logged, folded = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    db.execute("BEGIN")
    count_events(db)
    # Only this one reaches unused pages. It reads past the log, so it is of use only while the log holds nothing new.
    faults = [] if busy or logged != folded else db.execute("PRAGMA cipher_integrity_check").fetchall()
    return [fault for (fault,) in faults or db.execute("PRAGMA integrity_check(5)") if fault != "ok"]
