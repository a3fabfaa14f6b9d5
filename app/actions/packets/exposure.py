"""These actions say which packets carried a memory, and to whom."""

from collections.abc import Sequence

from muniment.app.actions.workspace import Workspace
from muniment.app.store.packets.receipts import Served, served
from muniment.models.instants import Time
from muniment.models.value import Value


class Delivery(Value):
    packet_id: str
    recipient: str
    issued_at: Time


class Exposure(Value):
    """This says who was served some memories."""

    packets: tuple[Delivery, ...]
    """The newest comes first."""
    agents: tuple[str, ...]


def servings(workspace: Workspace, memory_id: str | None = None, limit: int = -1) -> list[Served]:
    """Return the packets that carried a memory, or all packets, newest first."""
    with workspace.reading() as view:
        return served(view, memory_id=memory_id, limit=limit)


def exposure(workspace: Workspace, ids: Sequence[str]) -> Exposure:
    with workspace.reading() as view:
        carriers = {each.packet_id: each for memory_id in ids for each in served(view, memory_id=memory_id)}
    packets = [
        Delivery(packet_id=each.packet_id, recipient=each.recipient, issued_at=each.issued_at)
        for each in carriers.values()
    ]
    packets.sort(key=lambda each: -each.issued_at)
    return Exposure(packets=tuple(packets), agents=tuple(sorted({each.recipient for each in packets})))
