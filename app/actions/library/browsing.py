"""The library as a person walks through it: a shelf or a search, then one memory with all that touches it."""

from contextlib import suppress

from muniment.app.actions.library.records import Shown, show
from muniment.app.actions.library.search import search_ids
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.records import object_id
from muniment.app.store.memories.finding import find_ids
from muniment.app.store.packets.receipts import Served, served
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import Link
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import PromotionState, Relation, Word

__all__ = ["LibraryFilter", "Linked", "MemoryDetails", "Served", "details", "filtered_ids"]

_MOST_FOUND = 1_000


class LibraryFilter(Word):
    IN_FORCE = "in_force"
    MUST_KEEP = "must_keep"
    PROPOSED = "proposed"
    DERIVED = "derived"
    SUPERSEDED = "superseded"
    REJECTED = "rejected"
    EVERYTHING = "everything"


class Linked(Value):
    link: Link
    other: Record


class MemoryDetails(Value):
    shown: Shown
    previous: Record | None
    """The version that it replaced."""
    links: tuple[Linked, ...]
    servings: tuple[Served, ...]


def filtered_ids(workspace: Workspace, chosen: LibraryFilter, text: str = "", project: str | None = None) -> list[str]:
    """Newest first, or with text, best first. An id finds its memory on whatever shelf it is.

    A project has its own memories and those for everywhere; the empty project has only the latter.
    """
    text = text.strip()
    with workspace.reading() as view:
        if named := _named(view, text):
            return [named]
        wanted = _filter_for(view, chosen).but(related_to=project, seen_from="" if project == "" else None)
        if not text:
            return find_ids(view, wanted)
    return search_ids(workspace, text, wanted, _MOST_FOUND)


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
            shown=shown, previous=previous, links=links, servings=tuple(served(view, memory_id=shown.id))
        )


def _named(view: ReadTransaction, text: str) -> str | None:
    with suppress(BadInput):
        if text and (memory := view.find(text)) and (text.lower().startswith("m-") or object_id(memory) in text):
            return memory.id
    return None


def _filter_for(view: ReadTransaction, chosen: LibraryFilter) -> MemoryFilter:
    if chosen in (LibraryFilter.IN_FORCE, LibraryFilter.MUST_KEEP):
        return MemoryFilter(in_force_at=view.now, must_keep=chosen is LibraryFilter.MUST_KEEP or None)
    return MemoryFilter(state=None if chosen is LibraryFilter.EVERYTHING else PromotionState(chosen.value))
