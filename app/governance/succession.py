"""These rules follow supersession across a whole ancestry.

Invariants:
- A version and its ancestor never hold at the same valid time.
- A retracted or erased successor revives no ancestor. Only undoing its promotion does.
- Rival successors that were confirmed concurrently, and cycles, are disputed: none of them holds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import combinations

from muniment.models.instants import Instant
from muniment.models.memories.memory import LIVE, Link, Lookup, Memory
from muniment.models.vocabulary import Disposition, Relation, Standing

_AFTER_PROMOTION = frozenset({Disposition.PROMOTE, Disposition.RETIRE, Disposition.RETRACT, Disposition.MERGE})


def accepted(memory: Memory) -> bool:
    """Say whether it was promoted, whatever became of it afterwards."""
    rulings = memory.rulings
    return memory.promoted_at is not None and all(ruling.facts.disposition in _AFTER_PROMOTION for ruling in rulings)


def reachable(starts: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
    """Return everything that is one or more steps from the starts."""
    found: set[str] = set()
    frontier = list(starts)
    while frontier:
        fresh = set(step(frontier.pop())) - found
        found |= fresh
        frontier += fresh
    return found


def newest_versions(memory: Memory, lookup: Lookup) -> list[Memory]:
    """Return the ends of its line of succession, or the memory itself if nothing replaced it."""
    line = reachable([memory.id], lambda each: found.successors if (found := lookup(each)) else ())
    ends = [found for each in sorted(line) if (found := lookup(each)) and not found.successors]
    return ends or [memory]


def as_reclassified(memory: Memory, lookup: Lookup) -> Memory:
    """Return the latest version with the same words. Its scope says who may read them, in any version."""

    def restatements(each: str) -> list[str]:
        later = map(lookup, found.successors if (found := lookup(each)) else ())
        return [one.id for one in later if one and one.claim and one.claim.content == memory.wording.content]

    if not memory.successors or memory.claim is None:
        return memory
    line = sorted(reachable([memory.id], restatements))
    return next(filter(None, (lookup(each) for each in line if not restatements(each))), memory)


def follow_succession(memories: Mapping[str, Memory]) -> dict[str, Memory]:
    links = [link for memory in memories.values() for link in memory.outgoing(Relation.SUPERSEDES)]
    links = [link for link in links if _takes_effect(link, memories)]
    result = dict(memories)
    if not links:
        return result
    successors: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        successors[link.target].append(link)

    cycles = _cycles(successors)
    for target, its in successors.items():
        successors[target] = [link for link in its if link.source not in cycles.get(target, ())]
    for target, end in _ends(links, memories).items():
        memory = result[target]
        replaced_by = tuple(sorted(link.source for link in successors[target]))
        replaceable = memory.standing in LIVE or memory.standing is Standing.RETIRED
        result[target] = memory.but(
            successors=replaced_by,
            until=min(memory.until, end),
            standing=Standing.SUPERSEDED if replaced_by and replaceable else memory.standing,
        )

    def dispute(versions: set[str], why: str) -> None:
        for each in versions:
            rivals = tuple(sorted({*result[each].rivals, *versions} - {each}))
            result[each] = result[each].but(standing=Standing.DISPUTED, since=None, rivals=rivals, dispute=why)

    for rivals in _rivalries(successors, result):
        dispute(rivals, "Rival successors were promoted at the same time.")
    for cycle in cycles.values():
        if live := {each for each in cycle if result[each].standing is Standing.CONFIRMED}:
            dispute(live, "These versions supersede one another.")
    return result


def _takes_effect(link: Link, memories: Mapping[str, Memory]) -> bool:
    """A branch never displaces another line; it only shadows it in that branch's own packets."""
    source, target = memories[link.source], memories.get(link.target)
    if target is None or not link.confirmed:
        return False
    # An edit that awaits its second approval replaces a proposal at once, and leaves what is in force until then.
    if not accepted(source) and not (source.standing is Standing.APPROVED_ONCE and target.promoted_at is None):
        return False
    return source.facts.branch in (None, target.facts.branch)


def _ends(links: list[Link], memories: Mapping[str, Memory]) -> dict[str, Instant]:
    """Each ancestor ends at the earliest start among all its descendants."""
    ancestors: dict[str, list[str]] = defaultdict(list)
    for link in links:
        ancestors[link.source].append(link.target)
    ends: dict[str, Instant] = {}
    for start, source in sorted((_start(memories[source]), source) for source in ancestors):
        ended = reachable([source], lambda each: [found for found in ancestors.get(each, ()) if found not in ends])
        ends.update(dict.fromkeys(ended, start))
    return ends


def _start(successor: Memory) -> Instant:
    return (successor.promoted_at or 0) if successor.facts.valid_from is None else successor.facts.valid_from


def _cycles(successors: Mapping[str, list[Link]]) -> dict[str, frozenset[str]]:
    """Map each version on a cycle to the versions that share that cycle."""
    waiting = {target: {link.source for link in links} for target, links in successors.items()}
    ancestors: dict[str, list[str]] = defaultdict(list)
    for target, sources in waiting.items():
        for source in sources:
            ancestors[source].append(target)
    # Peeling from the newest versions leaves only what leads into a cycle, which is almost always nothing.
    clear = [source for source in ancestors if source not in waiting]
    while clear:
        source = clear.pop()
        for target in ancestors.get(source, ()):
            waiting[target].discard(source)
            if not waiting[target]:
                del waiting[target]
                clear.append(target)
    onward = {each: reachable([each], lambda step: waiting.get(step, ())) for each in waiting}
    return {
        each: frozenset(other for other in reached if each in onward.get(other, ()))
        for each, reached in onward.items()
        if each in reached
    }


def _rivalries(successors: Mapping[str, list[Link]], memories: Mapping[str, Memory]) -> list[set[str]]:
    def living(link: Link) -> set[str]:
        ends = newest_versions(memories[link.source], memories.get)
        return {end.id for end in ends if end.standing is Standing.CONFIRMED}

    rivalries = []
    for links in successors.values():
        for one, other in combinations(links, 2):
            if one.source in other.alongside or other.source in one.alongside:
                continue
            these, those = living(one), living(other)
            if these and those and not these & those:
                rivalries.append(these | those)
    return rivalries
