"""Cooling is forgetting on the record. A cooled memory stays in force, and is the first to be shed from a packet.

Invariants:
- A cooling counts only while the policy that it cites is current, so replacing the policy reverses all of them.
- Any later decision or warming reverses it.
- Readers re-check freshness and stakes. They cannot re-check use, because receipts are no part of a snapshot.
"""

from collections.abc import Iterable, Sequence

from muniment.app.governance.authority import Roster
from muniment.app.ledger.events import facts_of
from muniment.models.instants import DAY, FOREVER, Instant
from muniment.models.ledger.events import Event, EventType, Lane
from muniment.models.memories.memory import Memory
from muniment.models.review.delegation import Cooled, CoolingPolicy
from muniment.models.vocabulary import Kind, Level, Standing

POLICY = "cooling"
"""This is the subject of every cooling policy."""
COOLED = "cooled"
"""This is a subject of every cooling."""

_ALWAYS_WARM = frozenset({Kind.CAUTION, Kind.OPEN_LOOP})


def current_policies(events: Iterable[Event], roster: Roster, scope: str | None = None) -> dict[str, CoolingPolicy]:
    """Return the policies by event id. There are several only if reviewers set them concurrently."""
    policies = {
        event.id: facts
        for event in events
        if event.type == EventType.POLICY_SET and event.lane == Lane.REVIEWS and roster.permits(event, scope)
        if event.subject == POLICY and (facts := facts_of(event, CoolingPolicy))
    }
    replaced = {earlier for facts in policies.values() for earlier in facts.after}
    return {event_id: policies[event_id] for event_id in sorted(policies.keys() - replaced)}


def cools_at(memory: Memory, policy: CoolingPolicy, last_used: Instant = 0) -> Instant:
    """Return the first instant at which the policy lets it cool."""
    claim = memory.claim
    if memory.standing is not Standing.CONFIRMED or memory.must_keep or (claim and claim.kind in _ALWAYS_WARM):
        return FOREVER
    days = {Level.LOW: policy.low, Level.MEDIUM: policy.medium}.get(claim.stakes if claim else Level.LOW)
    fresh = max(last_used, memory.warmed_at or 0, memory.since or 0, *(ruling.at for ruling in memory.rulings))
    return FOREVER if days is None else fresh + days * DAY


def cooled_at(memory: Memory, coolings: Sequence[Event], policies: Iterable[Event], roster: Roster) -> Instant | None:
    current = current_policies(policies, roster, memory.facts.scope)
    for event in coolings:
        facts = facts_of(event, Cooled) if COOLED in event.header.subjects else None
        if facts and facts.policy in current and event.at >= cools_at(memory, current[facts.policy]):
            return event.at
    return None
