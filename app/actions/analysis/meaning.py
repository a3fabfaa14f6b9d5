"""These functions say how near memories are in meaning to some words. Without a model, nothing heavy is imported."""

from contextlib import suppress
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from muniment.app.actions.workspace import Workspace
from muniment.app.language import loading
from muniment.app.language.model_store import ModelStore
from muniment.app.packets.corpus import Corpus
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import Unavailable
from muniment.models.packets.packet import Affinity

if TYPE_CHECKING:
    from muniment.app.language.embedding import Embedder
    from muniment.app.store.analysis.vectors import Matrix, Rows

_RECORDED = 64
_LEAST_COSINE = 200
_EMBEDDED_AT_ONCE = 32
"""So many memories that the analysis has not reached are embedded while a packet waits."""


class _Vectors:
    """A workspace keeps its vectors in memory, and for each corpus the rows that belong to it."""

    def __init__(self) -> None:
        self.matrix: Matrix | None = None
        self.rows: WeakKeyDictionary[Corpus, tuple[Matrix, Rows]] = WeakKeyDictionary()


def affinity(workspace: Workspace, view: ReadTransaction, purpose: str, corpus: Corpus) -> Affinity | None:
    """Return the eligible memories nearest to a purpose, or None where words alone must rank them."""
    embedder = working_embedder(workspace) if corpus.eligible and purpose else None
    if embedder is None:
        return None
    matrix = matrix_of(workspace, view, embedder)
    rows = _rows_of(workspace.cache(_Vectors), corpus, matrix, view, embedder)
    # While much is still without a vector, meaning would favour whatever happened to be analysed first.
    if 10 * len(rows) < 9 * len(corpus.eligible):
        return None
    scores = matrix.nearest(embedder.embed(purpose), _RECORDED, _LEAST_COSINE, rows)
    return Affinity(model=embedder.identity, scores=scores)


def working_embedder(workspace: Workspace) -> "Embedder | None":
    """A damaged model must not stop a packet or a search. `analyse` reports it."""
    with suppress(Unavailable):
        return loading.embedder(ModelStore.of(workspace.home.path))
    return None


def matrix_of(workspace: Workspace, view: ReadTransaction, embedder: "Embedder") -> "Matrix":
    from muniment.app.store.analysis.vectors import Matrix

    kept = workspace.cache(_Vectors)
    matrix = kept.matrix
    if matrix is None or matrix.model != embedder.identity:
        matrix = kept.matrix = Matrix(embedder.identity)
    matrix.catch_up(view)
    return matrix


def _rows_of(kept: _Vectors, corpus: Corpus, matrix: "Matrix", view: ReadTransaction, embedder: "Embedder") -> "Rows":
    known = kept.rows.get(corpus)
    if known and known[0] is matrix and len(known[1]) == len(corpus.eligible):
        return known[1]
    missing = [memory_id for memory_id in corpus.eligible if memory_id not in matrix.row_of]
    if len(missing) <= _EMBEDDED_AT_ONCE:
        matrix.add({each.id: embedder.embed(each.claim.content) for each in view.memories(missing) if each.claim})
    rows = matrix.rows(corpus.eligible)
    kept.rows[corpus] = matrix, rows
    return rows
