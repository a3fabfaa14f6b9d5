"""These rules say which guard a memory has when its reviewer names none."""

from collections.abc import Iterable

from muniment.app.governance.succession import accepted
from muniment.models.memories.memory import Lookup, Memory
from muniment.models.vocabulary import Guard, PromotionState, Relation, Standing


def default_guard(memory: Memory, lookup: Lookup) -> Guard:
    """A memory keeps its own guard, and a successor takes the strictest guard of what it replaces."""
    if accepted(memory) or memory.standing is Standing.APPROVED_ONCE:
        return memory.guard
    if not memory.wording.applies_when.guardable:
        return Guard.REMIND
    links = (link for link in memory.outgoing(Relation.SUPERSEDES) if link.state is not PromotionState.REJECTED)
    return strictest_guard(filter(None, (lookup(link.target) for link in links)))


def strictest_guard(memories: Iterable[Memory]) -> Guard:
    return max((each.guard for each in memories), key=lambda guard: guard.rank, default=Guard.REMIND)
