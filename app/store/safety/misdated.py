"""These queries find what was dated by a clock that ran ahead."""

from muniment.app.ledger.events import LONGEST_LEAP
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.safety.inspection import own_heads
from muniment.models.instants import DAY, Instant
from muniment.models.ledger.events import Event, EventType, Lane
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Disposition, Standing

_DATED = (Disposition.PROMOTE, Disposition.RETIRE)
_TOLERATED = DAY
"""A date that is less far ahead than this does little harm, and is soon overtaken."""


def heads(view: ReadTransaction) -> list[Event]:
    """Return the last event of each chain where that is too far ahead to be believed. It reads no other."""
    return _beyond_belief(view, "id IN (SELECT hash FROM chain WHERE at > ?)")


def postponed(view: ReadTransaction) -> list[Event]:
    """Return the promotions and retirements that wait for their wrong dates. It reads every event's time."""
    decisions = (each for each in _beyond_belief(view, "at > ?") if each.type == EventType.MEMORY_DECIDED)
    return [
        event
        for event in decisions
        if event.header.facts.get("disposition") in _DATED
        if (memory := view.memory(event.subject)) and event.id in memory.decisions
    ]


def own_heads_ahead(view: ReadTransaction) -> dict[str, Instant]:
    """Return the date of each of this device's chains that is ahead of its clock, unless it only follows another's."""
    query = f"SELECT id, at FROM chain WHERE at > ? AND id NOT LIKE '{Lane.RECEIPTS}-%'"
    ahead: dict[str, Instant] = dict(view.db.execute(query, (view.wall + _TOLERATED,)).fetchall())
    own = own_heads(view.db) if ahead else {}
    if any(chain not in own and at <= view.now for chain, at in ahead.items()):
        return {}
    return {chain: at for chain, at in ahead.items() if chain in own}


def decided_ahead(view: ReadTransaction) -> list[Memory]:
    """Return the memories that this device promoted or retired at a date that is ahead of its clock."""
    limit, own = view.wall + _TOLERATED, own_heads(view.db)
    if view.now > limit and not own_heads_ahead(view):
        return []  # A teammate's clock leads, and would draw every new decision after it.
    query = (
        "SELECT id FROM memory WHERE standing IN (?1, ?2) "
        "AND (data ->> '$.promoted_at' > ?3 OR standing = ?2 AND until > ?3)"
    )
    ids = [each for (each,) in view.db.execute(query, (Standing.CONFIRMED.value, Standing.RETIRED.value, limit))]
    return [
        memory
        for memory in view.memories(ids)
        if memory.claim and not memory.rule
        if any(view.ledger.event(ruling.event).header.chain in own for ruling in memory.rulings)
    ]


def _beyond_belief(view: ReadTransaction, condition: str) -> list[Event]:
    return list(view.ledger.matching(f"WHERE {condition}", view.now + LONGEST_LEAP))
