"""What each agent has asked for and proposed, for the person to see."""

from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Instant
from muniment.models.vocabulary import Standing


def packets_by_recipient(view: ReadTransaction) -> list[tuple[str, int, Instant]]:
    """Each with its number of packets, and the time of the latest."""
    return view.db.execute("SELECT recipient, count(*), max(issued_at) FROM receipt GROUP BY recipient").fetchall()


def proposals_by_agent(view: ReadTransaction) -> list[tuple[str, Standing, int, Instant]]:
    """Each with how many of its proposals have a standing, and the time of the latest."""
    rows = view.db.execute(
        "SELECT substr(author, 7), standing, count(*), max(recorded_at) FROM memory "
        "WHERE author >= 'agent:' AND author < 'agent;' GROUP BY author, standing"
    )
    return [(agent, Standing(standing), count, at) for agent, standing, count, at in rows]


def latest_proposals(view: ReadTransaction, agent: str, limit: int) -> list[str]:
    query = "SELECT id FROM memory WHERE author = ? ORDER BY recorded_at DESC, number DESC LIMIT ?"
    return [memory_id for (memory_id,) in view.db.execute(query, (f"agent:{agent}", limit))]


def ids_within(view: ReadTransaction, scope: str) -> list[str]:
    """At a scope that is not the empty one, and below it."""
    query = "SELECT id FROM memory WHERE scope = ?1 OR (scope >= ?1 || '/' AND scope < ?1 || '0') ORDER BY number"
    return [memory_id for (memory_id,) in view.db.execute(query, (scope,))]
