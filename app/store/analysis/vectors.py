"""This module stores embeddings, and keeps a process's copy of them as one matrix."""

import threading
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.review.vectors import SCALE, Vector

Rows = NDArray[np.intp]


def unembedded(view: ReadTransaction, model: str) -> list[str]:
    """Return the memories that have no vector from this model, newest first."""
    query = (
        "SELECT id FROM memory WHERE number IN (SELECT number FROM memory WHERE fingerprint > '') "
        "AND id NOT IN (SELECT id FROM vector WHERE model = ?) ORDER BY number DESC"
    )
    return [memory_id for (memory_id,) in view.db.execute(query, (model,))]


def store_vectors(change: WriteTransaction, model: str, vectors: Mapping[str, Vector]) -> None:
    """They were computed outside the lock, so any whose text has been erased meanwhile is dropped."""
    change.db.executemany(
        "REPLACE INTO vector (id, model, data) SELECT id, ?, ? FROM memory WHERE id = ? AND fingerprint IS NOT NULL",
        [(model, vector, memory_id) for memory_id, vector in vectors.items()],
    )


class Matrix:
    """It only grows, so it may name memories that are gone: callers choose among ids that they know to be right."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.ids: list[str] = []
        self.row_of: dict[str, int] = {}
        self._values = np.empty((0, 0), np.float32)
        self._last = 0
        self._lock = threading.RLock()

    def catch_up(self, view: ReadTransaction) -> None:
        with self._lock:
            query = "SELECT number, id, data FROM vector WHERE number > ? AND +model = ? ORDER BY number"
            if rows := view.db.execute(query, (self._last, self.model)).fetchall():
                self.add({memory_id: vector for _, memory_id, vector in rows})
                self._last = rows[-1][0]

    def add(self, vectors: Mapping[str, Vector]) -> None:
        with self._lock:
            new = [memory_id for memory_id in vectors if memory_id not in self.row_of]
            if not new:
                return
            block = np.frombuffer(b"".join(vectors[each] for each in new), np.int8).reshape(len(new), -1)
            start, end = len(self.ids), len(self.ids) + len(new)
            if end > len(self._values):
                grown = np.empty((end + end // 4, block.shape[1]), np.float32)
                grown[:start] = self._values[:start].reshape(start, block.shape[1])
                self._values = grown
            self._values[start:end] = block
            self.ids += new
            self.row_of.update(zip(new, range(start, end), strict=True))

    def rows(self, ids: Iterable[str]) -> Rows:
        return np.fromiter((self.row_of[each] for each in ids if each in self.row_of), np.intp)

    def vector(self, memory_id: str) -> Vector:
        return bytes(self._values[self.row_of[memory_id]].astype(np.int8))

    def cosine(self, one: str, other: str) -> int:
        """Return the cosine in thousandths."""
        return int(self._values[self.row_of[one]] @ self._values[self.row_of[other]]) * 1000 // SCALE**2

    def nearest(self, to: Vector, limit: int, least: int, among: Rows | None = None) -> dict[str, int]:
        """Return cosines in thousandths, best first. Ties go to the lower id, whatever the order of the rows."""
        count = len(self.ids)
        if not count:
            return {}
        products = self._values[:count] @ np.frombuffer(to, np.int8).astype(np.float32)
        rows = np.arange(count) if among is None else among
        cosines = products[rows].astype(np.int64) * 1000 // SCALE**2
        if len(cosines) > limit:
            least = max(least, int(np.partition(cosines, -limit)[-limit]))
        kept = cosines >= least
        ranked = sorted(zip((-cosines[kept]).tolist(), (self.ids[row] for row in rows[kept]), strict=True))
        return {memory_id: -negated for negated, memory_id in ranked[:limit]}
