"""A packet derived from another can only narrow it."""

from muniment.models.errors import NotFound, Refused
from muniment.models.instants import Instant, iso
from muniment.models.packets.packet import Issuance, PacketRequest
from muniment.models.scopes import overlaps


def no_such_packet(reference: str) -> NotFound:
    """Return the one error for both a packet that does not exist and one beyond the asker's reach."""
    return NotFound(
        f"No packet within reach has the id {reference[:40]!r}.",
        "Take the id from the closing line of the packet, and keep to its scope.",
    )


def narrowed(request: PacketRequest, parent_id: str, parent: Issuance, now: Instant) -> PacketRequest:
    """Cut the request down to the parent's scope, boundary, times and contract. Its items are cut down later."""
    theirs = parent.request
    if not overlaps(request.scope, theirs.scope):
        raise no_such_packet(request.parent)
    if now >= parent.expires_at:
        raise Refused(f"{parent_id} expired at {iso(parent.expires_at)}.", "Ask for a packet without a parent.")
    return request.but(
        parent=parent_id,
        scope=max(request.scope, theirs.scope, key=len),
        boundary=min(request.boundary, theirs.boundary, key=lambda boundary: boundary.rank),
        branch=request.branch or theirs.branch,
        as_of=theirs.as_of if request.as_of is None else request.as_of,
        valid_at=theirs.valid_at if request.valid_at is None else request.valid_at,
        lifetime=min(request.lifetime, parent.expires_at - now),
        return_contract=request.return_contract.stricter(theirs.return_contract),
    )
