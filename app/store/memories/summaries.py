"""Sorting and counting read a few fields of very many memories, which are too many to load whole."""

from typing import NamedTuple

import orjson

from muniment.app.store.memories.finding import select
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Instant
from muniment.models.memories.filter import MemoryFilter

_COLUMNS = (
    "id, coalesce(kind, ''), coalesce(author, ''), recorded_at, "
    "json_extract(data, '$.claim.content', '$.claim.source', '$.claim.applies_when.paths')"
)


class Summary(NamedTuple):
    id: str
    kind: str
    author: str
    recorded_at: Instant
    content: str
    source: str
    paths: tuple[str, ...]


def summaries(view: ReadTransaction, wanted: MemoryFilter) -> list[Summary]:
    return [
        Summary._make((*columns, content or "", source or "", tuple(paths or ())))
        for *columns, fields in select(view, _COLUMNS, wanted, order="number")
        for content, source, paths in [orjson.loads(fields)]
    ]
