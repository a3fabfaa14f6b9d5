"""The analysis brings neighbours and embeddings up to date. It works outside the write lock, and stores in batches."""

from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from muniment.app.actions.analysis.comparing import Models, judge, shortlists_for
from muniment.app.actions.analysis.meaning import matrix_of
from muniment.app.actions.workspace import Workspace
from muniment.app.comparison.verdict import Infer
from muniment.app.language import loading
from muniment.app.language.model_store import CONTRADICTION, ModelStore
from muniment.app.store.analysis import pairs, vectors
from muniment.models.progress import Progress, in_batches, silent
from muniment.models.review.inbox import Likeness, Pair
from muniment.models.value import Value

if TYPE_CHECKING:
    from muniment.app.language.embedding import Embedder

# Each batch takes a second or two.
_BY_WORDS, _EMBEDDED, _BY_MODELS = 500, 100, 20
_BRIEFLY = 3


class Analysis(Value):
    embedded: int = 0
    compared: int = 0
    models: bool = False


def analyse(workspace: Workspace, progress: Progress = silent, *, briefly: bool = False) -> Analysis:
    """Words come first, so that the queues are soon roughly right. Stopping it loses only the batch in hand.

    `briefly` does a few batches of the first stage that has any work. Call it until it reports none.
    """
    most = _BRIEFLY if briefly else None
    compared = _catch_up(workspace, pairs.WORDS, None, progress, most)
    store = ModelStore.of(workspace.home.path)
    if (briefly and compared) or (embedder := loading.embedder(store)) is None:
        return Analysis(compared=compared)
    embedded = _embed(workspace, embedder, progress, most)
    if briefly and embedded:
        return Analysis(embedded=embedded, models=True)
    with workspace.reading() as view:
        models = Models(matrix_of(workspace, view, embedder), _inference(store))
    method = f"{'reading' if models.infer else 'meaning'}/1 {embedder.identity}"
    return Analysis(embedded=embedded, compared=_catch_up(workspace, method, models, progress, most), models=True)


def prepared_models(workspace: Workspace, progress: Progress = silent) -> Models | None:
    """Give every memory its vector, and return the models. It returns None if they are not installed."""
    store = ModelStore.of(workspace.home.path)
    if (embedder := loading.embedder(store)) is None:
        return None
    _embed(workspace, embedder, progress, None)
    with workspace.reading() as view:
        return Models(matrix_of(workspace, view, embedder), _inference(store))


def analyse_words(workspace: Workspace, progress: Progress = silent, *, newest_only: bool = False) -> None:
    """Compare by words whatever is due, or with `newest_only` one batch of it."""
    _catch_up(workspace, pairs.WORDS, None, progress, 1 if newest_only else None)


def contradictions(workspace: Workspace, ids: Sequence[str], progress: Progress = silent) -> list[Pair]:
    """Find by words the likely conflicts of these with any memory, even one in force. Nothing is stored."""
    found: set[Pair] = set()
    for batch in in_batches(ids, _BY_WORDS, "Comparing", progress):
        with workspace.reading() as view:
            shortlists = shortlists_for(view, batch, None, among_decided=True)
            judged = pairs.still_comparable(view, judge(shortlists, None))
        found.update(pair for pair in judged if pair.relation is Likeness.CONFLICT and not pair.turned_down)
    return sorted(found, key=lambda pair: pair[:2])


def _embed(workspace: Workspace, embedder: "Embedder", progress: Progress, most: int | None) -> int:
    with workspace.reading() as view:
        missing = vectors.unembedded(view, embedder.identity)[: most and most * _EMBEDDED]
    for batch in in_batches(missing, _EMBEDDED, "Reading memories", progress):
        with workspace.reading() as view:
            memories = view.memories(batch)
        found = {memory.id: embedder.embed(memory.claim.content) for memory in memories if memory.claim}
        with workspace.writing() as change:
            vectors.store_vectors(change, embedder.identity, found)
    return len(missing)


def _inference(store: ModelStore) -> Infer | None:
    """The model is loaded only when a pair first needs it."""
    if not store.can_run(CONTRADICTION):
        return None
    return cache(lambda premise, hypothesis: loading.reader(store).infer(premise, hypothesis))


def _catch_up(workspace: Workspace, method: str, models: Models | None, progress: Progress, most: int | None) -> int:
    with workspace.reading() as view:
        backlog = pairs.backlog(view, method)
    size = _BY_MODELS if models else _BY_WORDS
    # Whatever arrived while vectors were being made waits for the next round.
    ids = [each for each in backlog.ids if not models or each in models.matrix.row_of][: most and most * size]
    if backlog.outdated:
        with workspace.writing() as change:
            pairs.move_on(change, method, backlog)
    for start in range(0, len(ids), size):
        batch, pause = ids[start : start + size], partial(progress, "Comparing proposals", start, len(ids))
        with workspace.reading() as view:
            shortlists = shortlists_for(view, batch, models, between=pause)
        found = judge(shortlists, models, pause)
        with workspace.writing() as change:
            pairs.store_pairs(change, method, batch, found)
    if backlog.moved and set(ids).issuperset(backlog.arrived):
        with workspace.writing() as change:
            pairs.move_on(change, method, backlog._replace(outdated=[]))
    return len(ids)
