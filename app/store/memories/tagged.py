"""This query reads a little of every memory with one tag, for the doors that list a whole collection at each call."""

from typing import NamedTuple

from muniment.app.packets.terms import terms
from muniment.app.store.ledger import as_list
from muniment.app.store.memories.finding import phrase
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Instant
from muniment.models.memories.memory import AWAITING_REVIEW
from muniment.models.scopes import enclosing


class TaggedRow(NamedTuple):
    id: str
    content: str
    boundary: str
    in_force: bool
    recorded_at: Instant
    first_recorded_at: Instant
    """This is when the first version of its lineage was recorded."""
    number: int


_QUERY = """
    SELECT id, data ->> '$.claim.content', boundary, coalesce(since <= :now AND until > :now, 0) AS holds, recorded_at,
        (SELECT min(recorded_at) FROM memory AS version WHERE version.object_id = memory.object_id) AS first, number
    FROM memory
    WHERE number IN (SELECT rowid FROM memory_search WHERE memory_search MATCH :query)
        AND +scope IN (SELECT value FROM json_each(:scopes)) AND branch IS NULL
        AND (holds OR (+author = :author AND +standing IN (SELECT value FROM json_each(:waiting))))
        AND :tag IN (SELECT value FROM json_each(data, '$.claim.tags'))
    ORDER BY first, (SELECT min(number) FROM memory AS version WHERE version.object_id = memory.object_id)
"""


def tagged(view: ReadTransaction, tag: str, scope: str, author: str, naming: str = "") -> list[TaggedRow]:
    """Return what is in force at a scope, and what one author has waiting there, in the order of first writing.

    With `naming`, a memory that lacks those words in a row may be left out.
    """
    view.refresh()
    phrases = filter(None, (terms(words, keep_stop_words=True) for words in (tag, naming)))
    parameters = {
        "query": " AND ".join(map(phrase, phrases)),
        "scopes": as_list(enclosing(scope)),
        "waiting": as_list(AWAITING_REVIEW),
        "tag": tag,
        "author": author,
        "now": view.now,
    }
    return list(map(TaggedRow._make, view.db.execute(_QUERY, parameters)))
