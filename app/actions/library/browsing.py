"""The library as a person walks through it: a shelf or a search, then one memory with all that touches it."""

from contextlib import suppress

from muniment.app.actions.library.records import Shown, show
from muniment.app.actions.library.search import search_ids
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.records import object_id
from muniment.app.store.memories import browse, list_conditions
from muniment.app.store.packets.receipts import Served, served
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput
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
    found = search_ids(workspace, text, scope=project or "", state=_state(chosen), limit=_MOST_FOUND) if text else []
    with workspace.reading() as view:
        if named := _named(view, text):
            return [named]
        within = (
            [] if project is None else [browse.related_scope(project) if project else list_conditions.seen_from("")]
        )
        wanted = [*_conditions(view, chosen), *within]
        if not text:
            return browse.ids_where(view, wanted)
        on_shelf = set(browse.ids_where(view, [*wanted, list_conditions.among(found)]))
    return [each for each in found if each in on_shelf]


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


def _state(chosen: LibraryFilter) -> PromotionState | None:
    return next((state for state in PromotionState if state.value == chosen.value), None)


def _conditions(view: ReadTransaction, chosen: LibraryFilter) -> list[browse.Condition]:
    if state := _state(chosen):
        return [browse.in_state(state)]
    in_force = browse.in_force(view.now)
    return {LibraryFilter.IN_FORCE: [in_force], LibraryFilter.MUST_KEEP: [in_force, list_conditions.must_keep()]}.get(
        chosen, []
    )
