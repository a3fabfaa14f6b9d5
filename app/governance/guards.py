"""These rules say which guard a memory has when its reviewer names none."""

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
    guards = (old.guard for link in links if (old := lookup(link.target)))
    return max(guards, key=lambda guard: guard.rank, default=Guard.REMIND)
