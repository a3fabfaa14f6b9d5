import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlcipher3 import dbapi2

from muniment.app.actions.safety.audit import audit
from muniment.app.actions.safety.backups import back_up
from muniment.app.store.database import Database, vacuum


def test_a_sqlcipher_with_other_defaults_still_opens_the_store(bench):
    bench.workspace.close()
    dbapi2.connect(":memory:").execute("PRAGMA cipher_default_compatibility = 3").connection.close()
    assert (back_up(bench.workspace).events, audit(bench.workspace).ok) == (1, True)


def test_a_transaction_within_a_transaction_is_a_fault(bench):
    with bench.workspace.writing(), pytest.raises(RuntimeError, match="do not nest"), bench.workspace.reading():
        pass


def test_threads_take_turns_on_one_connection_and_never_share_it_at_once(bench):
    def connection():
        with bench.workspace.reading() as view:
            return view.db

    with ThreadPoolExecutor(1) as elsewhere:
        assert elsewhere.submit(connection).result() is connection()
        with bench.workspace.reading() as view:
            assert elsewhere.submit(connection).result() is not view.db


@pytest.mark.skipif(sys.platform != "linux", reason="it reads an unlinked temporary file through /proc")
@pytest.mark.parametrize("schema", ["main", "copy"])
def test_a_vacuum_spills_to_a_file_that_is_encrypted(tmp_path, schema):
    spilled = []

    def look():
        for link in Path("/proc/self/fd").iterdir():
            if link.exists() and "etilqs" in link.readlink().name and link.stat().st_size > 2**20 and not spilled:
                spilled.append(link.read_bytes())

    with Database(tmp_path / "large.db", bytes(32)).attached(tmp_path / "copy.db") as db:
        db.execute(f"CREATE TABLE {schema}.note (text)")
        db.execute("BEGIN")
        db.executemany(f"INSERT INTO {schema}.note VALUES (?)", [("A telling phrase. " * 100,)] * 7_000)
        db.execute("COMMIT")
        db.set_progress_handler(look, 1_000)
        vacuum(db, schema)
    assert b"telling phrase" not in spilled[0]
