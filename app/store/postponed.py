"""A postponed write holds what an agent wrote while another writer had the database's only write lock."""

from collections.abc import Mapping
from contextlib import suppress

from sqlcipher3 import dbapi2

from muniment.app.ledger.chains import break_between
from muniment.app.ledger.events import admit
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.ledger.events import Exhibit
from muniment.models.value import Value


class PostponedWrite(Value):
    events: tuple[Exhibit, ...] = ()
    settings: Mapping[str, tuple[str | None, str]] = {}
    """This holds each setting that the write changed, with its stored value before and after."""
    rows: tuple[tuple[str, str], ...] = ()
    """This holds each new row of an unsigned table, as the table's name and the row's values in SQL."""


def take_in(change: WriteTransaction, write: PostponedWrite) -> None:
    """Add what the database lacks of it. Doing so twice changes nothing."""
    for event in map(admit, write.events):
        if break_between(change.head(event.header.chain), event) is None:
            change.add(event)
    for name, (before, after) in write.settings.items():
        change.settings.replace_stored(name, before, after)
    for table, values in write.rows:
        with suppress(dbapi2.OperationalError):  # An upgrade may have changed the table. It governs nothing.
            change.db.execute(f"REPLACE INTO {table} VALUES ({values})")
