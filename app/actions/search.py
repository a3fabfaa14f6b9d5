"""Searching everything that a reviewer may see, decided or not."""

from muniment.app.actions.library import records
from muniment.app.actions.workspace import Workspace
from muniment.app.packets.terms import terms
from muniment.app.store import browse
from muniment.models.record import Record
from muniment.models.vocabulary import PromotionState

_MOST_TERMS = 64


def search_ids(
    workspace: Workspace, text: str, *, scope: str = "", state: PromotionState | None = None, limit: int = 50
) -> list[str]:
    """Best first: those with every word, or failing that, those with any."""
    wanted = list(dict.fromkeys(terms(text) or terms(text, keep_stop_words=True)))[:_MOST_TERMS]
    conditions = [browse.related_scope(scope), *([browse.in_state(state)] if state else [])]
    with workspace.reading() as view:
        found = browse.ids_matching(view, wanted, conditions, every=True, limit=limit)
        return found or browse.ids_matching(view, wanted, conditions, every=False, limit=limit)


def search(
    workspace: Workspace, text: str, *, scope: str = "", state: PromotionState | None = None, limit: int = 50
) -> list[Record]:
    return records(workspace, search_ids(workspace, text, scope=scope, state=state, limit=limit))
