"""Looking under the projections: the file's pages, the raw event rows, and the tables as the events would make them."""

from collections.abc import Iterator
from typing import NamedTuple

from muniment.app.ledger.encoding import canonical
from muniment.app.store.database import RESTORE, Connection
from muniment.app.store.ledger import Ledger, to_event
from muniment.app.store.projection import project, project_receipt
from muniment.app.store.settings import Settings
from muniment.app.store.witness import roster_at
from muniment.models.errors import Damaged
from muniment.models.events import Event, Heads
from muniment.models.progress import Progress, silent
from muniment.models.vocabulary import Standing

_SEARCH = "memory_search"
_BY_MEMORY = "SELECT m.id, {columns} FROM {schema}.{table} t LEFT JOIN {schema}.memory m ON m.number = t.rowid"
_AS_IT_IS = "SELECT {columns} FROM {schema}.{table} t"
_PROJECTIONS = {
    "mention": _AS_IT_IS,
    "chain": _AS_IT_IS,
    "critical_type": _AS_IT_IS,
    "receipt": _AS_IT_IS,
    "memory": _AS_IT_IS,
    "entry": _BY_MEMORY,
    _SEARCH: _BY_MEMORY,
}
"""Each with the query that compares it. A memory's `number` is only its order of arrival, so its id stands in."""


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
    """Chain by chain."""
    query = (
        "SELECT number, id, chain, seq, at, CAST(signed AS BLOB), CAST(signature AS BLOB), CAST(salt AS BLOB), "
        "CAST(body AS BLOB) FROM event ORDER BY chain, seq"
    )
    return (EventRow._make((*row[:5], row[5:])) for row in db.execute(query))


def count_events(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM event").fetchone()[0])


def own_heads(db: Connection) -> Heads:
    """Of the chains that this installation writes."""
    _, suffix = Settings(db).get("chains", ["", ""])
    return {chain: head for chain, head in Ledger(db).heads().items() if chain.partition("-")[2] == suffix}


def erased_ids(db: Connection) -> list[str]:
    return [each for (each,) in db.execute("SELECT id FROM memory WHERE standing = ?", (Standing.ERASED.value,))]


def events_quoting(db: Connection, text: str) -> list[Event]:
    """Those whose body holds the text, whatever the case of its ASCII letters."""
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


def reproject(db: Connection, root: str, progress: Progress = silent) -> None:
    """Empty the projections, and fill them from the events."""
    db.execute(f"DELETE FROM {_SEARCH}_content")
    db.execute(f"INSERT INTO {_SEARCH} ({_SEARCH}) VALUES ('rebuild')")
    for table in _PROJECTIONS:
        db.execute(f"DELETE FROM {table}")
    _fill(db, root, progress)


def shadow(db: Connection, root: str, progress: Progress = silent) -> None:
    """Hide the projections, for this connection, behind temporary ones made from the events. It takes no lock."""
    definitions = """
        SELECT sql FROM main.sqlite_master WHERE tbl_name = ? AND type != 'trigger' AND sql NOT NULL ORDER BY type DESC
    """
    for table in (*_PROJECTIONS.keys() - {_SEARCH}, "setting"):
        for (definition,) in db.execute(definitions, (table,)).fetchall():
            db.execute(definition.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
    db.execute("INSERT INTO temp.setting SELECT * FROM main.setting")
    db.execute(f"CREATE TEMP TABLE {_SEARCH} ({', '.join(_columns(db, _SEARCH))})")
    _fill(db, root, progress)


def differences(db: Connection) -> dict[str, list[str]]:
    """After `shadow`: for each projection that differs, the keys of its wrong, missing and surplus rows."""
    found = {}
    for table, query in _PROJECTIONS.items():
        columns = ", ".join(f"t.{name}" for name in _columns(db, table) if name != "number")
        stored, true = (query.format(schema=schema, table=table, columns=columns) for schema in ("main", "temp"))
        rows = (row for pair in ((stored, true), (true, stored)) for row in db.execute(" EXCEPT ".join(pair)))
        if keys := sorted({str(row[0])[:40] for row in rows}):
            found[table] = keys
    return found


def _fill(db: Connection, root: str, progress: Progress) -> None:
    ledger, total = Ledger(db), count_events(db)
    for done, row in enumerate(event_rows(db)):
        if done % 500 == 0:
            progress("Reading events", done, total)
        event = row.event()
        ledger.index(row.number, event)
        project_receipt(db, row.number, event)
    in_order = "SELECT subject FROM mention WHERE subject GLOB 'm-*' GROUP BY subject ORDER BY min(event)"
    project(db, roster_at(ledger, root, ledger.heads()), [each for (each,) in db.execute(in_order)], progress)


def _columns(db: Connection, table: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?, 'main')", (table,))]
