"""These queries find the signed receipts of one recipient in one period."""

from collections.abc import Collection, Iterator

from muniment.app.store.ledger import as_list
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Instant
from muniment.models.ledger.events import Event


def recipients(view: ReadTransaction) -> list[str]:
    return [name for (name,) in view.db.execute("SELECT DISTINCT recipient FROM receipt ORDER BY recipient")]


def issued_to(view: ReadTransaction, names: Collection[str], start: Instant, end: Instant) -> Iterator[Event]:
    """Yield the receipts, oldest first. Both ends of the period are included."""
    clause = (
        "JOIN receipt ON number = event WHERE recipient IN (SELECT value FROM json_each(?)) "
        "AND issued_at BETWEEN ? AND ? ORDER BY issued_at, number"
    )
    return view.ledger.matching(clause, as_list(names), start, end)
