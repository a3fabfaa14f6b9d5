"""A timeline says, for each time of knowing, which version of a memory held when."""

from collections.abc import Iterable
from typing import NamedTuple

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.records import version
from muniment.app.governance.state import fold
from muniment.models.instants import Instant
from muniment.models.ledger.events import EventType
from muniment.models.memories.memory import Memory

_MOST_PERIODS = 12
_NO_BEARING = (EventType.MEMORY_PROPOSED, EventType.MEMORY_REPEATED, EventType.LINK_PROPOSED, EventType.MEMORY_COOLED)


class HeldPeriod(NamedTuple):
    id: str
    version: str
    content: str
    since: Instant
    until: Instant


class BeliefPeriod(NamedTuple):
    """This was believed from `known_from` until the next period."""

    known_from: Instant
    held: tuple[HeldPeriod, ...]


def timeline(workspace: Workspace, reference: str) -> list[BeliefPeriod]:
    """Return the latest changes of belief about a line of succession, oldest first."""
    with workspace.reading() as view:
        chosen = view.get(reference)
        events = view.ledger.lines_of([chosen.id])
        roster = view.roster
    moments = sorted({event.at for event in events if event.type not in _NO_BEARING})
    periods: list[BeliefPeriod] = []
    for moment in moments[-4 * _MOST_PERIODS :]:
        believed = _versions_held(fold((event for event in events if event.at <= moment), roster).values(), chosen)
        if believed != (periods[-1].held if periods else ()):
            periods.append(BeliefPeriod(moment, believed))
    return periods[-_MOST_PERIODS:]


def _versions_held(line: Iterable[Memory], chosen: Memory) -> tuple[HeldPeriod, ...]:
    """Choose one version for each valid time. Where a line forks or joins, the chosen memory comes first."""
    kept: list[HeldPeriod] = []
    for memory in sorted(line, key=lambda each: (each.id != chosen.id, each.recorded_at, each.id)):
        since, until = memory.since, memory.until
        if memory.claim is None or since is None or since >= until or memory.facts.branch != chosen.facts.branch:
            continue
        if all(until <= other.since or other.until <= since for other in kept):
            kept.append(HeldPeriod(memory.id, version(memory), memory.claim.content, since, until))
    return tuple(sorted(kept, key=lambda held: held.since))
