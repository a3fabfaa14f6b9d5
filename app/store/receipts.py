"""What each recipient was served."""

from typing import NamedTuple

from muniment.app.ledger.events import body_of
from muniment.app.store.view import View
from muniment.app.store.witness import check_once
from muniment.models.events import EventType
from muniment.models.instants import Instant
from muniment.models.packet import Issuance


class Served(NamedTuple):
    packet_id: str
    recipient: str
    issued_at: Instant
    items: tuple[str, ...]


def served(view: View, *, memory_id: str | None = None, recipient: str | None = None, limit: int = -1) -> list[Served]:
    """Newest first."""
    rows = view.db.execute(
        "SELECT packet_id, recipient, issued_at, items FROM receipt "
        "WHERE (?1 IS NULL OR instr(items, ?1)) AND (?2 IS NULL OR recipient = ?2) ORDER BY event DESC LIMIT ?3",
        (memory_id, recipient, limit),
    )
    return [Served(packet_id, to, at, tuple(items.split())) for packet_id, to, at, items in rows]


def issuance(view: View, reference: str) -> tuple[str, Issuance] | None:
    """The id and signed receipt of the one packet whose id starts with the reference."""
    prefix = "p-" + reference.strip().lower().removeprefix("p-")
    query = "SELECT DISTINCT packet_id FROM receipt WHERE packet_id >= ?1 AND packet_id < ?1 || '~' LIMIT 2"
    ids = [packet_id for (packet_id,) in view.db.execute(query, (prefix,))]
    if len(ids) != 1 or prefix == "p-":
        return None
    for event in reversed(view.ledger.about(ids[0])):
        issued = event.type == EventType.PACKET_ISSUED and event.subject == ids[0] and view.roster.permits(event)
        if issued and (found := body_of(check_once(event), Issuance)):
            return ids[0], found
    return None
