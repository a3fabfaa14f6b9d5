"""Which queue a proposal waits in."""

from collections.abc import Sequence

from muniment.app.governance.gate import lapsed
from muniment.models.inbox import Likeness, Neighbour
from muniment.models.instants import Instant
from muniment.models.memory import Memory
from muniment.models.vocabulary import Flag, Kind, Level, Queue, Standing


def reasons(memory: Memory, flags: Sequence[Flag], neighbours: Sequence[Neighbour]) -> tuple[str, ...]:
    """Why it needs a person, most pressing first. With none, it is routine."""
    claim = memory.wording
    found = {
        "disputed": memory.standing is Standing.DISPUTED,
        "caution": claim.kind is Kind.CAUTION,
        "high stakes": claim.stakes is Level.HIGH,
        "conflict": any(each.relation is Likeness.CONFLICT for each in neighbours),
        "flagged": any(flag is not Flag.NO_LINEAGE for flag in flags),
        "escalated": memory.standing is Standing.ESCALATED,
        "repeated by independent agents": bool(memory.witnesses),
    }
    return tuple(reason for reason, applies in found.items() if applies)


def queue(memory: Memory, why: Sequence[str], now: Instant) -> Queue:
    if memory.standing is Standing.DEFERRED and memory.ruling:
        until = memory.ruling.facts.until
        return Queue.SNOOZED if until is None or now < until else Queue.NEEDS_YOU
    if why:
        return Queue.NEEDS_YOU
    return Queue.LAPSED if lapsed(memory, now) else Queue.ROUTINE
