"""These queries read by scope, for the sidebar and the cards of the window."""

from muniment.app.store.memories.finding import find_ids
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.memories.filter import MemoryFilter


def scopes_in_use(view: ReadTransaction) -> list[str]:
    """It steps through the index from one scope to the next, where DISTINCT would read an entry for every memory."""
    query = (
        "WITH RECURSIVE used(name) AS (SELECT min(scope) FROM memory UNION ALL "
        "SELECT (SELECT min(scope) FROM memory WHERE scope > name) FROM used WHERE name IS NOT NULL) "
        "SELECT name FROM used WHERE name IS NOT NULL"
    )
    return [scope for (scope,) in view.db.execute(query)]


def must_keep_ids(view: ReadTransaction, scope: str, limit: int) -> list[str]:
    """Return the must-keep memories that are in force for a request at the scope."""
    return find_ids(view, MemoryFilter(must_keep=True, seen_from=scope, in_force_at=view.now), limit)
