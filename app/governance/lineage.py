"""A lineage is a memory with all that replaced it or that it was merged into. This module gives each its boundary.

Invariants:
- A version's boundary is the highest that it, or anything after it in its lineage, was given.
- Only event headers are read, so erasing a version lowers nothing, and every member reaches the same boundaries.
- Lowering a boundary lowers it for the new version alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from muniment.app.governance.succession import reachable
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


def raise_boundaries(memories: Mapping[str, Memory], merges: Iterable[tuple[str, str]]) -> dict[str, Memory]:
    """Give each memory its lineage's boundary, as `facts.boundary`. Its claim keeps the one that it was signed with.

    Each of the `merges` is a duplicate and its survivor.
    """
    earlier: dict[str, list[str]] = defaultdict(list)
    for memory in memories.values():
        for successor in memory.successors:
            earlier[successor].append(memory.id)
    for duplicate, survivor in merges:
        if survivor in memories and duplicate in memories and merged_into(memories[duplicate]) == survivor:
            earlier[survivor].append(duplicate)
    result = dict(memories)
    for boundary in (Boundary.INTERNAL, Boundary.CONFIDENTIAL, Boundary.PRIVATE):
        given = (each for each in earlier if memories[each].facts.boundary is boundary)
        for memory_id in reachable(given, lambda each: earlier.get(each, ())):
            result[memory_id] = raised_to(result[memory_id], boundary)
    return result


def raised_to(memory: Memory, boundary: Boundary) -> Memory:
    return memory if memory.facts.boundary.admits(boundary) else memory.but(facts=memory.facts.but(boundary=boundary))
