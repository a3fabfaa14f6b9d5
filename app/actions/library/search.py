"""Search covers everything that a reviewer may see, decided or not."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from muniment.app.actions.analysis.meaning import matrix_of, working_embedder
from muniment.app.actions.library.records import records
from muniment.app.actions.workspace import Workspace
from muniment.app.packets.terms import terms
from muniment.app.store.memories.finding import find_ids, phrase, search_index
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput
from muniment.models.fields import MAX_NOTE
from muniment.models.memories.filter import MemoryFilter
from muniment.models.record import Record
from muniment.models.text import well_formed
from muniment.models.vocabulary import PromotionState

_MOST_TERMS = 64
_LEAST_COSINE = 330
_NEAREST = 500
_DAMPING = 20
"""The higher this is, the less a first place counts for more than a second when two rankings are fused."""


def search_ids(workspace: Workspace, text: str, among: MemoryFilter | None = None, limit: int = 50) -> list[str]:
    """Return the best first: the exact phrase, all its words, failing that some of them, and what means the same."""
    text = well_formed(text).strip()[:MAX_NOTE]
    if not text:
        return []
    among = among or MemoryFilter()
    with workspace.reading() as view:
        exact = _by_id(view, text, among) or _with_every_word(view, text, among, limit)
        exact = exact or _as_if_unfinished(view, text, among, limit)
        loose = [] if exact else _with_some_words(view, text, among, limit)
        near = _by_meaning(workspace, view, text, among) if len(exact) < limit and terms(text) else []
    return list(dict.fromkeys([*exact, *_fused(loose, near)]))[:limit]


def search(
    workspace: Workspace, text: str, *, scope: str = "", state: PromotionState | None = None, limit: int = 50
) -> list[Record]:
    return records(workspace, search_ids(workspace, text, MemoryFilter(related_to=scope, state=state), limit))


def _by_id(view: ReadTransaction, text: str, among: MemoryFilter) -> list[str]:
    with suppress(BadInput):  # A prefix of several ids.
        if text.startswith("m-") and (memory := view.find(text)):
            return find_ids(view, among.but(ids=(memory.id,), readable=True))
    return []


def _with_every_word(view: ReadTransaction, text: str, among: MemoryFilter, limit: int) -> list[str]:
    written = terms(text, keep_stop_words=True)[:_MOST_TERMS]
    if not written:
        return find_ids(view, among.but(containing=text), limit)
    every = " AND ".join(phrase([term]) for term in terms(text)[:_MOST_TERMS] or written)
    found: list[str] = []
    for query in dict.fromkeys((phrase(written), every)):
        found += search_index(view, query, among, limit) if len(found) < limit else []
    return found


def _as_if_unfinished(view: ReadTransaction, text: str, among: MemoryFilter, limit: int) -> list[str]:
    """A half-typed last word either begins a stem, or runs a few letters past one."""
    *before, last = text.casefold().split()
    if not last.isalnum():
        return []
    stems = [phrase([last]) + " *", *(phrase([last[:-cut]]) for cut in (1, 2, 3) if len(last) - cut > 4)]
    whole = [phrase([term]) for term in terms(" ".join(before))[:_MOST_TERMS]]
    return search_index(view, " AND ".join([*whole, f"({' OR '.join(stems)})"]), among, limit)


def _with_some_words(view: ReadTransaction, text: str, among: MemoryFilter, limit: int) -> list[str]:
    """One character of a script without spaces is no word."""
    wanted = [term for term in dict.fromkeys(terms(text)) if len(term) > 1][:_MOST_TERMS]
    return search_index(view, " OR ".join(phrase([term]) for term in wanted), among, limit) if wanted else []


def _by_meaning(workspace: Workspace, view: ReadTransaction, text: str, among: MemoryFilter) -> list[str]:
    embedder = working_embedder(workspace)
    # The model knows English. To it, all text in another script looks much alike.
    if embedder is None or not any(character.isascii() and character.isalpha() for character in text):
        return []
    near = matrix_of(workspace, view, embedder).nearest(embedder.embed(text), _NEAREST, _LEAST_COSINE)
    allowed = set(find_ids(view, among.but(ids=tuple(near), readable=True)))
    return [memory_id for memory_id in near if memory_id in allowed]


def _fused(*rankings: Sequence[str]) -> list[str]:
    scores: Counter[str] = Counter()
    for ranking in rankings:
        scores.update({memory_id: 10**6 // (_DAMPING + place) for place, memory_id in enumerate(ranking)})
    return [memory_id for memory_id, _ in scores.most_common()]
