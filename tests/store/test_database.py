from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlcipher3 import dbapi2

from muniment.app.actions.safety.audit import audit
from muniment.app.actions.safety.backups import back_up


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
