"""One memory on both time axes: at each time of knowing, which version held when."""

from typing import NamedTuple

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.records import version
from muniment.app.governance.state import fold
from muniment.models.events import EventType
from muniment.models.instants import Instant

_MOST_ERAS = 12
_NO_BEARING = (EventType.MEMORY_PROPOSED, EventType.MEMORY_REPEATED, EventType.LINK_PROPOSED, EventType.MEMORY_COOLED)


class Tenure(NamedTuple):
    id: str
    version: str
    content: str
    since: Instant
    until: Instant


class Era(NamedTuple):
    """What was believed from `known_from` until the next era."""

    known_from: Instant
    tenures: tuple[Tenure, ...]


def timeline(workspace: Workspace, reference: str) -> list[Era]:
    """The latest changes of belief about its line of succession, oldest first."""
    with workspace.reading() as view:
        events = view.ledger.lines_of([view.get(reference).id])
        roster = view.roster
    moments = sorted({event.at for event in events if event.type not in _NO_BEARING})
    eras: list[Era] = []
    for moment in moments[-4 * _MOST_ERAS :]:
        tenures = [
            Tenure(memory.id, version(memory), memory.claim.content, memory.since, memory.until)
            for memory in fold((event for event in events if event.at <= moment), roster).values()
            if memory.claim and memory.since is not None and memory.since < memory.until
        ]
        believed = tuple(sorted(tenures, key=lambda tenure: (tenure.since, tenure.id)))
        if believed != (eras[-1].tenures if eras else ()):
            eras.append(Era(moment, believed))
    return eras[-_MOST_ERAS:]
