"""A read through a drop-in has no packet text, but it leaves the same signed receipt as a packet does."""

from collections.abc import Sequence

from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.ledger.events import EventType, Lane
from muniment.models.ledger.facts import Bounded
from muniment.models.packets.packet import Issuance, PacketRequest


def record_listing(change: WriteTransaction, request: PacketRequest, items: Sequence[str]) -> None:
    issuance = Issuance(
        request=request,
        items=tuple(items),
        last_review=change.ledger.last_review(),
        issued_at=change.wall,
        expires_at=change.wall + request.lifetime,
        listing=True,
    )
    receipt_id = "p-" + change.writer.entropy(8).hex()
    change.append(
        EventType.PACKET_ISSUED, [receipt_id], Bounded(boundary=request.boundary), issuance, lane=Lane.RECEIPTS
    )
