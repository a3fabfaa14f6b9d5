"""These queries count what agents have asked for, been served and proposed, for the person to see."""

from collections import Counter

from muniment.app.store.packets.sessions import decoded_notes
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Instant
from muniment.models.packets.delivery import Firings
from muniment.models.packets.moments import GUARD_LABELS
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Guard, Standing

_RECEIPTS = "receipt JOIN event ON number = event"
_BODY = "CAST(body AS TEXT)"


def packets_by_recipient(view: ReadTransaction) -> list[tuple[str, int, Instant]]:
    """Return each recipient with its number of packets, and the time of the latest."""
    return view.db.execute("SELECT recipient, count(*), max(issued_at) FROM receipt GROUP BY recipient").fetchall()


def proposals_by_agent(view: ReadTransaction) -> list[tuple[str, Standing, int, Instant]]:
    """Return, for each agent and standing, the number of proposals and the time of the latest."""
    rows = view.db.execute(
        "SELECT substr(author, 7), standing, count(*), max(recorded_at) FROM memory "
        "WHERE author >= 'agent:' AND author < 'agent;' GROUP BY author, standing"
    )
    return [(agent, Standing(standing), count, at) for agent, standing, count, at in rows]


def ids_within(view: ReadTransaction, scope: str) -> list[str]:
    """Return the memories at a scope and below it. The scope must not be the empty one."""
    query = "SELECT id FROM memory WHERE scope = ?1 OR (scope >= ?1 || '/' AND scope < ?1 || '0') ORDER BY number"
    return [memory_id for (memory_id,) in view.db.execute(query, (scope,))]


def times_served(view: ReadTransaction) -> Counter[str]:
    query = f"SELECT value, count(*) FROM {_RECEIPTS}, json_each({_BODY}, '$.items') WHERE body NOT NULL GROUP BY value"
    return Counter(dict(view.db.execute(query)))


def asked_for_by_id(view: ReadTransaction) -> set[str]:
    query = f"""
        SELECT DISTINCT value FROM {_RECEIPTS}, json_each({_BODY}, '$.items')
        WHERE body NOT NULL AND {_BODY} ->> '$.listing' IS NULL AND instr({_BODY} ->> '$.request.purpose', value)
    """
    return {memory_id for (memory_id,) in view.db.execute(query)}


def served_since(view: ReadTransaction, instant: Instant, scope: str) -> bool:
    """Say whether any packet since then could have carried a memory of this scope."""
    query = (
        f"SELECT coalesce({_BODY} ->> '$.request.scope', '') FROM {_RECEIPTS} WHERE issued_at >= ? AND body NOT NULL"
    )
    return any(encloses(scope, asked_at) for (asked_at,) in view.db.execute(query, (instant,)))


def firings(view: ReadTransaction, memory_id: str) -> Firings:
    query = f"""
        SELECT {_BODY} ->> '$.request.purpose' AS label, count(*), max(issued_at) FROM {_RECEIPTS}
        WHERE instr(body, CAST(? AS BLOB)) AND {_BODY} ->> '$.request.moment' IN ('tool', 'guard') GROUP BY label
    """
    rows = view.db.execute(query, (memory_id,)).fetchall()
    counts = {label: count for label, count, _ in rows}
    asked, blocked = (counts.pop(GUARD_LABELS[guard], 0) for guard in (Guard.ASK, Guard.BLOCK))
    last = max((at for _, _, at in rows), default=None)
    return Firings(reminded=sum(counts.values()), asked=asked, blocked=blocked, last=last)


def was_held_by_a_client(view: ReadTransaction, memory_id: str) -> bool:
    rows = view.db.execute("SELECT data FROM session ORDER BY written_at DESC LIMIT 200")
    return any(memory_id in decoded_notes(data).loaded for (data,) in rows)


def guarded_ids(view: ReadTransaction) -> list[str]:
    return [memory_id for (memory_id,) in view.db.execute("SELECT id FROM entry WHERE guard")]


def with_use_guidance(view: ReadTransaction) -> list[str]:
    query = (
        """SELECT id FROM memory WHERE standing = 'confirmed' AND instr(data, '"use_guidance":"Applies to files ')"""
    )
    return [memory_id for (memory_id,) in view.db.execute(query)]
