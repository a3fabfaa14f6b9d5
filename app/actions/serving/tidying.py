"""These functions find the two things that crowd a project's start packet. `review.tidy` mends them."""

from muniment.app.actions.library.must_keep import tokens_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.must_keep import MustKeepLoad
from muniment.app.importers.conditions import condition_in_guidance
from muniment.app.packets.corpus import entry_of
from muniment.app.store.memories.finding import find_memories
from muniment.app.store.packets.activity import with_use_guidance
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import Memory
from muniment.models.record import Record
from muniment.models.value import Value


class Tidying(Value):
    """It is one change that tidying would make."""

    record: Record
    condition: AppliesWhen | None
    """The memory gets this condition, unless it is None."""
    stops_keeping: bool

    @property
    def label(self) -> str:
        narrowed = [] if self.condition is None else [f"applies {self.condition.label}"]
        return "; ".join([*narrowed, *["no longer must-keep"] * self.stops_keeping])


def foreseen_tidying(workspace: Workspace, scope: str | None) -> list[Tidying]:
    with workspace.reading() as view:
        return tidyings(view, scope)


def tidyings(view: ReadTransaction, scope: str | None) -> list[Tidying]:
    """The first release made every negation must-keep. Once narrowed, such a rule is ranked like its neighbours."""
    released = {memory.id: memory for memory in beyond_share(view, scope)}
    narrowed = [
        Tidying(
            record=view.record(memory),
            condition=when,
            stops_keeping=bool(released.pop(memory.id, None)) or (bool(when) and _kept_by_guess(memory)),
        )
        for memory, when in conditions_in_guidance(view, scope)
    ]
    return [
        *narrowed,
        *(Tidying(record=view.record(each), condition=None, stops_keeping=True) for each in released.values()),
    ]


def conditions_in_guidance(view: ReadTransaction, scope: str | None) -> list[tuple[Memory, AppliesWhen]]:
    """Return the memories in force whose condition the first release kept as a sentence, each with that condition."""
    found = find_memories(
        view, MemoryFilter(ids=tuple(with_use_guidance(view)), in_force_at=view.now, related_to=scope)
    )
    read = ((each, condition_in_guidance(each.wording.use_guidance)) for each in found if not each.wording.applies_when)
    return [(memory, when) for memory, when in read if when is not None]


def beyond_share(view: ReadTransaction, scope: str | None) -> list[Memory]:
    """Return the must-keep memories that do not fit within their share of a packet, once the weightiest are kept.

    What a person decided is kept before what was imported. A memory that is about to get a condition takes no share.
    """
    narrowed = {memory.id for memory, when in conditions_in_guidance(view, None) if when}
    kept = find_memories(view, MemoryFilter(must_keep=True, in_force_at=view.now, readable=True, related_to=scope))
    load, beyond = MustKeepLoad(list, tokens_of), []
    for memory in sorted((each for each in kept if each.id not in narrowed), key=_weight, reverse=True):
        if load.has_room_for(memory.wording):
            load.add(memory, ())
        else:
            beyond.append(memory)
    return beyond


def _kept_by_guess(memory: Memory) -> bool:
    return memory.must_keep and memory.wording.claimed.must_keep is None and len(memory.decisions) == 1


def _weight(memory: Memory) -> tuple[object, ...]:
    entry = entry_of(memory)
    return (bool(entry.decided), entry.stakes, entry.decided, entry.generality, memory.id) if entry else ()
