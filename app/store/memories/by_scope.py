"""What the window shows around its first card. Plain SQL, so that the card does not wait for SQLModel's import."""

from muniment.app.packets.corpus import Weight
from muniment.app.store.ledger import as_list
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.scopes import enclosing


def scopes_in_use(view: ReadTransaction) -> list[str]:
    """It steps through the index from one scope to the next, where DISTINCT would read an entry for every memory."""
    query = (
        "WITH RECURSIVE used(name) AS (SELECT min(scope) FROM memory UNION ALL "
        "SELECT (SELECT min(scope) FROM memory WHERE scope > name) FROM used WHERE name IS NOT NULL) "
        "SELECT name FROM used WHERE name IS NOT NULL"
    )
    return [scope for (scope,) in view.db.execute(query)]


def must_keep_ids(view: ReadTransaction, scope: str, limit: int) -> list[str]:
    """Of those in force for a request at the scope."""
    query = (
        f"SELECT id FROM memory WHERE number IN (SELECT number FROM entry WHERE weight = {Weight.MUST_KEEP:d}) "
        "AND +scope IN (SELECT value FROM json_each(?1)) AND since <= ?2 AND until > ?2 AND branch IS NULL LIMIT ?3"
    )
    return [memory_id for (memory_id,) in view.db.execute(query, (as_list(enclosing(scope)), view.now, limit))]
