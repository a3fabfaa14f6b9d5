"""Comparing proposals with memory and with each other. The work is done outside the write lock, a little at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from muniment.app.actions.meaning import matrix_of
from muniment.app.actions.workspace import Workspace
from muniment.app.comparison.statements import read
from muniment.app.comparison.verdict import Infer, compare
from muniment.app.language import loading
from muniment.app.language.shelf import CONTRADICTION, Shelf
from muniment.app.store import pairs, vectors
from muniment.app.store.shortlist import Candidate, Shortlist
from muniment.app.store.vectors import Matrix
from muniment.app.store.view import View
from muniment.models.inbox import Likeness, Pair
from muniment.models.progress import Progress, silent
from muniment.models.value import Value

_LOOKED_AT = 120
_COMPARED = 5
"""Of those in force, and again of those that wait: a flood of proposals must not crowd out what is in force."""
_READ_BY_MODEL = 3
_RELATED_KEPT = 5
_BATCH_BY_WORDS, _BATCH_BY_MODEL = 500, 25


class Analysis(Value):
    embedded: int = 0
    compared: int = 0
    models: bool = False


@dataclass(frozen=True)
class _Models:
    matrix: Matrix
    infer: Infer | None


def analyse(workspace: Workspace, progress: Progress = silent) -> Analysis:
    """Words come first, so that the queues are soon roughly right. Stopping it loses only the batch in hand."""
    compared = analyse_words(workspace, progress)
    shelf = Shelf.of(workspace.home.path)
    embedder = loading.embedder(shelf)
    if embedder is None:
        return Analysis(compared=compared)
    with workspace.reading() as view:
        missing = vectors.unembedded(view, embedder.identity)
    for batch in _batches(missing, _BATCH_BY_MODEL * 4, "Reading memories", progress):
        with workspace.reading() as view:
            memories = view.memories(batch)
        found = {memory.id: embedder.embed(memory.claim.content) for memory in memories if memory.claim}
        with workspace.writing() as change:
            vectors.store_vectors(change, embedder.identity, found)
    with workspace.reading() as view:
        models = _Models(matrix_of(workspace, view, embedder), _inference(shelf))
    method = f"{'reading' if models.infer else 'meaning'}/1 {embedder.identity}"
    return Analysis(embedded=len(missing), compared=_catch_up(workspace, method, models, progress), models=True)


def analyse_words(workspace: Workspace, progress: Progress = silent) -> int:
    return _catch_up(workspace, pairs.WORDS, None, progress)


def compare_by_words(view: View, ids: Sequence[str]) -> list[Pair]:
    """For those who cannot wait for the analysis. Nothing is stored."""
    return _judge(_shortlists(view, ids, None), None)


def _inference(shelf: Shelf) -> Infer | None:
    """The model is loaded only when a pair first needs it."""
    if not shelf.can_run(CONTRADICTION):
        return None
    return cache(lambda premise, hypothesis: loading.reader(shelf).infer(premise, hypothesis))


def _catch_up(workspace: Workspace, method: str, models: _Models | None, progress: Progress) -> int:
    with workspace.reading() as view:
        ids, horizon = pairs.backlog(view, method)
    if models:  # Whatever arrived while vectors were being made waits for the next round.
        ready = [each for each in ids if each in models.matrix.row_of]
        ids, horizon = ready, horizon if ready == ids else None
    for batch in _batches(ids, _BATCH_BY_MODEL if models else _BATCH_BY_WORDS, "Comparing proposals", progress):
        with workspace.reading() as view:
            shortlists = _shortlists(view, batch, models)
        found = _judge(shortlists, models)
        with workspace.writing() as change:
            pairs.store_pairs(change, method, batch, found)
    if horizon is not None:
        with workspace.writing() as change:
            pairs.note_horizon(change, method, horizon)
    return len(ids)


def _shortlists(view: View, ids: Sequence[str], models: _Models | None) -> dict[Candidate, list[Candidate]]:
    """With models, the nearest in meaning come first."""
    shortlist = Shortlist(view)
    found = {}
    for subject in shortlist.named(ids):
        others = _first(subject, shortlist.by_words(subject.content, _LOOKED_AT))
        if models:
            near = models.matrix.nearest(models.matrix.vector(subject.id), _LOOKED_AT, 0)
            others = _first(subject, shortlist.named(list(near))) + [
                each for each in others if each.id in models.matrix.row_of
            ]
        found[subject] = list(dict.fromkeys(others))
    return found


def _first(subject: Candidate, ranked: Sequence[Candidate]) -> list[Candidate]:
    return [
        other
        for waiting in (False, True)
        for other in islice((each for each in ranked if each.waiting == waiting and subject.can_meet(each)), _COMPARED)
    ]


def _judge(shortlists: dict[Candidate, list[Candidate]], models: _Models | None) -> list[Pair]:
    reading = cache(read)
    found = []
    for subject, others in shortlists.items():
        own = []
        dearest = {
            each.id
            for waiting in (False, True)
            for each in [o for o in others if o.waiting == waiting][:_READ_BY_MODEL]
        }
        for other in others:
            one, two = sorted((subject, other))
            cosine = models.matrix.cosine(one.id, two.id) if models else None
            infer = models.infer if models and other.id in dearest else None
            if verdict := compare(reading(one.content), reading(two.content), cosine, infer):
                own.append(Pair(one.id, two.id, *verdict))
        found += _worth_keeping(own)
    return found


def _worth_keeping(found: Iterable[Pair]) -> list[Pair]:
    ranked = sorted(found, key=lambda pair: (pair.relation.rank, -pair.nearness))
    return ranked[: sum(pair.relation is not Likeness.RELATED for pair in ranked) + _RELATED_KEPT]


def _batches(ids: Sequence[str], size: int, stage: str, progress: Progress) -> Iterator[Sequence[str]]:
    for start in range(0, len(ids), size):
        progress(stage, start, len(ids))
        yield ids[start : start + size]
