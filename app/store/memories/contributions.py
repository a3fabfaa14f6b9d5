"""These queries say who signed how much, and what."""

from collections.abc import Collection
from typing import NamedTuple

from muniment.app.store.ledger import as_list
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Instant
from muniment.models.ledger.events import Event, Heads, Lane

_ACTOR, _TYPE = (f"json_extract(CAST(signed AS TEXT), '$.{field}')" for field in ("actor", "type"))


class Tally(NamedTuple):
    actor: str
    type: str
    events: int
    latest: Instant


def tallies(view: ReadTransaction) -> list[Tally]:
    """This reads every header."""
    query = f"SELECT {_ACTOR}, {_TYPE}, count(*), max(at) FROM event GROUP BY 1, 2"
    return list(map(Tally._make, view.db.execute(query)))


def signed_lately(view: ReadTransaction, keys: Collection[str], limit: int) -> list[Event]:
    """Return the newest first, without receipts."""
    clause = (
        f"WHERE chain NOT LIKE '{Lane.RECEIPTS}-%' "
        f"AND {_ACTOR} IN (SELECT value FROM json_each(?)) ORDER BY at DESC, number DESC LIMIT ?"
    )
    return sorted(view.ledger.matching(clause, as_list(keys), limit), key=lambda e: e.order, reverse=True)


def chains_signed_by(view: ReadTransaction, keys: Collection[str]) -> Heads:
    """Return the heads of the chains whose latest events these keys signed."""
    heads = view.ledger.heads()
    latest = (event for head in heads.values() for event in view.ledger.starting_with(head.hash))
    return {event.header.chain: heads[event.header.chain] for event in latest if event.header.actor in keys}
