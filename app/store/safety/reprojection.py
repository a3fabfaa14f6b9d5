"""This module makes the projections anew from the events, to replace the stored ones or to compare with them."""

from collections import defaultdict
from collections.abc import Iterator

from muniment.app.governance.authority import Roster
from muniment.app.store.database import Connection
from muniment.app.store.ledger import Ledger
from muniment.app.store.packets.verified_reader import roster_at
from muniment.app.store.projection import project, project_receipt
from muniment.app.store.safety.inspection import count_events, event_rows
from muniment.models.progress import Progress, silent
from muniment.models.vocabulary import Standing

_SEARCH = "memory_search"
_OF_EVENTS = ("mention", "chain", "critical_type", "receipt")
_OF_MEMORIES = ("memory", "entry", _SEARCH)
_AT_A_TIME = 1_000

_ALL_ROWS = "SELECT {columns} FROM {schema}.{table} t"
# A memory's `number` is only its order of arrival, so its id stands in.
_ROWS_AT_HAND = """
    SELECT m.id, {columns} FROM {schema}.memory m CROSS JOIN {schema}.{table} t ON t.rowid = m.number
    WHERE m.id IN (SELECT id FROM temp.memory)
"""


def reproject(db: Connection, root: str, progress: Progress = silent) -> None:
    """Empty the projections, and fill them from the events."""
    db.execute(f"DELETE FROM {_SEARCH}_content")
    db.execute(f"INSERT INTO {_SEARCH} ({_SEARCH}) VALUES ('rebuild')")
    for table in (*_OF_EVENTS, *_OF_MEMORIES):
        db.execute(f"DELETE FROM {table}")
    project(db, *_index_events(db, root, progress), progress)


def differences(db: Connection, root: str, progress: Progress = silent) -> dict[str, list[str]]:
    """Return the keys of the wrong, missing and surplus rows of each projection that differs. It takes no lock.

    Afterwards this connection sees true projections in place of the stored ones. They are in RAM, so memories are
    made and compared a few at a time, and only the erased ones stay.
    """
    _shadow(db)
    roster, memory_ids = _index_events(db, root, progress)
    wrong = defaultdict(set, {table: set(_differing(db, table, _ALL_ROWS)) for table in _OF_EVENTS})
    compared: set[str] = set()
    for start in range(0, len(memory_ids), _AT_A_TIME):
        progress("Comparing the tables", start, len(memory_ids))
        project(db, roster, [each for each in memory_ids[start : start + _AT_A_TIME] if each not in compared])
        compared.update(each for (each,) in db.execute("SELECT id FROM temp.memory"))
        for table in _OF_MEMORIES:
            wrong[table].update(_differing(db, table, _ROWS_AT_HAND))
        db.execute("DELETE FROM temp.memory WHERE standing != ?", (Standing.ERASED.value,))
        db.execute("DELETE FROM temp.entry")
        db.execute(f"DELETE FROM temp.{_SEARCH}")
    for table in _OF_MEMORIES:
        owners = db.execute(f"SELECT m.id FROM main.{table} t LEFT JOIN main.memory m ON m.number = t.rowid")
        wrong[table].update(each for (each,) in owners if each not in compared)
    return {table: sorted(str(key)[:40] for key in keys) for table, keys in wrong.items() if keys}


def _shadow(db: Connection) -> None:
    """Temporary tables hide the stored ones of the same name."""
    definitions = """
        SELECT sql FROM main.sqlite_master WHERE tbl_name = ? AND type != 'trigger' AND sql NOT NULL ORDER BY type DESC
    """
    for table in {*_OF_EVENTS, *_OF_MEMORIES, "setting"} - {_SEARCH}:
        for (definition,) in db.execute(definitions, (table,)).fetchall():
            db.execute(definition.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
    db.execute("INSERT INTO temp.setting SELECT * FROM main.setting")
    db.execute(f"CREATE TEMP TABLE {_SEARCH} ({', '.join(_columns(db, _SEARCH))})")


def _index_events(db: Connection, root: str, progress: Progress) -> tuple[Roster, list[str]]:
    """Index every event. Return the roster, and the memories in their order of arrival."""
    ledger, total = Ledger(db), count_events(db)
    for done, row in enumerate(event_rows(db)):
        if done % 500 == 0:
            progress("Reading events", done, total)
        event = row.event()
        ledger.index(row.number, event)
        project_receipt(db, row.number, event)
    in_order = "SELECT subject FROM mention WHERE subject GLOB 'm-*' GROUP BY subject ORDER BY min(event)"
    roster = roster_at(ledger, root, ledger.heads())
    if roster.cuts:
        ledger.stop_only_for(roster.recognises)
    return roster, [each for (each,) in db.execute(in_order)]


def _differing(db: Connection, table: str, query: str) -> Iterator[object]:
    columns = ", ".join(f"t.{name}" for name in _columns(db, table) if name != "number")
    stored, true = (query.format(schema=schema, table=table, columns=columns) for schema in ("main", "temp"))
    return (row[0] for pair in ((stored, true), (true, stored)) for row in db.execute(" EXCEPT ".join(pair)))


def _columns(db: Connection, table: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?, 'main')", (table,))]
