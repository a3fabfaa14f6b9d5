"""A lineage is a memory with all that replaced it or that it was merged into. This module gives each its boundary.

Invariants:
- A version's boundary is the highest that it, or anything after it in its lineage, was given.
- Only event headers are read, so erasing a version lowers nothing, and every member reaches the same boundaries.
- Lowering a boundary lowers it for the new version alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from muniment.app.governance.succession import reachable
from muniment.models.ledger.events import Event
from muniment.models.memories.memory import Lookup, Memory
from muniment.models.vocabulary import Boundary, Disposition, Standing


def highest(boundaries: Iterable[Boundary]) -> Boundary:
    return max(boundaries, key=lambda boundary: boundary.rank, default=Boundary.PUBLIC)


def merged_into(memory: Memory) -> str | None:
    ruling = memory.ruling
    return ruling.facts.to if ruling and ruling.facts.disposition is Disposition.MERGE else None


def heirs(memory: Memory, lookup: Lookup) -> list[Memory]:
    """Return what stands in a memory's place after every supersession and merge. That may be the memory itself."""

    def following(memory_id: str) -> list[str]:
        found = lookup(memory_id)
        return list(filter(None, [*found.successors, merged_into(found)])) if found else []

    line = map(lookup, sorted({memory.id, *reachable([memory.id], following)}))
    return [each for each in line if each and not each.successors and each.standing is not Standing.MERGED]


def raise_boundaries(memories: Mapping[str, Memory], ties: Iterable[Event]) -> dict[str, Memory]:
    """Give each memory its lineage's boundary, as `facts.boundary`. Its claim keeps the one that it was signed with.

    `ties` are the events that ever merged or superseded these memories.
    """
    earlier: dict[str, list[str]] = defaultdict(list)
    for memory in memories.values():
        for successor in memory.successors:
            earlier[successor].append(memory.id)
        if memory.standing is Standing.APPROVED_ONCE:  # Hiding a memory takes only one approval.
            earlier[memory.id] += [each for each in memory.predecessors if each in memories]
    for tie in ties:
        source, target = (memories.get(each) for each in (*tie.header.subjects, "")[:2])
        if source and target and (merged_into(source) == target.id if tie.merges else _was_undone(source)):
            earlier[target.id].append(source.id)
    raised: dict[str, Boundary] = {}
    for boundary in Boundary:
        given = (each for each in earlier if memories[each].facts.boundary is boundary)
        before = reachable(given, lambda each: earlier.get(each, ()))
        raised |= {each: boundary for each in before if not memories[each].facts.boundary.admits(boundary)}
    return with_boundaries(memories, raised)


def with_boundaries(memories: Mapping[str, Memory], boundaries: Mapping[str, Boundary]) -> dict[str, Memory]:
    return {
        memory_id: memory.but(facts=memory.facts.but(boundary=boundaries[memory_id]))
        if memory_id in boundaries
        else memory
        for memory_id, memory in memories.items()
    }


def _was_undone(successor: Memory) -> bool:
    """A successor whose promotion was undone stays in the lineage, since a reading of the past still finds it there."""
    return not successor.rulings and not successor.predecessors


def was_raised(memory: Memory) -> bool:
    return memory.claim is not None and memory.claim.boundary is not memory.facts.boundary
