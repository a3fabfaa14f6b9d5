"""The library shows one memory with all that touches it: its history, its links and who was served it."""

from muniment.app.actions.library.records import Shown, show
from muniment.app.actions.serving.delivery import delivery_of
from muniment.app.actions.workspace import Workspace
from muniment.app.store.packets.receipts import Served, served
from muniment.models.memories.memory import Link
from muniment.models.packets.delivery import Delivery
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import PromotionState, Relation

__all__ = ["Linked", "MemoryDetails", "Served", "details"]


class Linked(Value):
    link: Link
    other: Record


class MemoryDetails(Value):
    shown: Shown
    previous: Record | None
    """This is the version that it replaced."""
    links: tuple[Linked, ...]
    servings: tuple[Served, ...]
    delivery: Delivery


def details(workspace: Workspace, memory_id: str) -> MemoryDetails:
    shown = show(workspace, memory_id)
    with workspace.reading() as view:
        links = tuple(
            Linked(link=link, other=view.record(other))
            for link in view.get(shown.id).links
            if link.state is not PromotionState.REJECTED and (other := view.memory(link.other(shown.id)))
        )
        replaced = (each.other for each in links if each.link.relation is Relation.SUPERSEDES)
        previous = next((each for each in replaced if each.id in shown.supersedes), None)
        return MemoryDetails(
            shown=shown,
            previous=previous,
            links=links,
            servings=tuple(served(view, memory_id=shown.id)),
            delivery=delivery_of(view, view.get(shown.id)),
        )
