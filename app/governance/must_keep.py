"""This is the one home of the default for must-keep, which holds wherever a reviewer does not choose.

1. A memory that was promoted before keeps what it has, and one that replaces a must-keep memory becomes must-keep.
2. Adoption takes a file's word, and otherwise keeps high stakes. Promotion also keeps governing kinds at medium stakes.
3. Where an importer only guessed the stakes, the default is must-keep only while that leaves half of a packet free,
   and an edit of a line that was not must-keep does not make it so.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from muniment.app.governance.policy import GOVERNING_KINDS
from muniment.app.governance.succession import accepted
from muniment.models.files.imports import IMPORTER
from muniment.models.memories.claim import Claim, Wording
from muniment.models.memories.memory import Memory
from muniment.models.packets.packet import DEFAULT_BUDGET
from muniment.models.scopes import encloses, enclosing
from muniment.models.vocabulary import Level, Standing

_FRAMING = 150
GUESSES_UP_TO = DEFAULT_BUDGET // 2 - _FRAMING
"""Guesses stop once a project's unconditional must-keep memories take this many tokens."""


class MustKeepLoad:
    """This counts the tokens that unconditional must-keep memories take in each scope, as a decision adds to them."""

    def __init__(self, in_force: Callable[[], Iterable[Memory]], tokens: Callable[[Claim], int]) -> None:
        """`in_force` reads the must-keep memories. It is called only if a guess has to be weighed."""
        self._in_force = in_force
        self._tokens = tokens
        self.left_out: list[Memory] = []
        """There was no room for these guesses."""

    def has_room_for(self, claim: Claim, replaced: Sequence[Memory] = ()) -> bool:
        """A memory is served in its scope and in all below it, so the fullest of those decides."""
        if claim.applies_when:
            return True
        freed = sum(self._counted[each.id][1] for each in replaced if each.id in self._counted)
        return self._fullest(claim.scope) - freed + self._tokens(claim) <= GUESSES_UP_TO

    def is_overgrown(self, scope: str) -> bool:
        return self._fullest(scope) > GUESSES_UP_TO

    def add(self, memory: Memory, replaced: Sequence[Memory]) -> None:
        if "_counted" not in vars(self):
            return  # Whoever first needs the count will read this memory with the rest.
        for each in (memory, *replaced):
            scope, tokens = self._counted.pop(each.id, ("", 0))
            self._by_scope[scope] -= tokens
        if not memory.wording.applies_when:
            scope, tokens = self._counted[memory.id] = memory.wording.scope, self._tokens(memory.wording)
            self._by_scope[scope] += tokens

    def _fullest(self, scope: str) -> int:
        loads = self._by_scope
        below = {scope, *(each for each in loads if encloses(scope, each))}
        return max(sum(loads[above] for above in enclosing(each)) for each in below)

    @cached_property
    def _counted(self) -> dict[str, tuple[str, int]]:
        claims = ((each.id, each.claim) for each in self._in_force() if each.claim and not each.claim.applies_when)
        return {memory_id: (claim.scope, self._tokens(claim)) for memory_id, claim in claims}

    @cached_property
    def _by_scope(self) -> Counter[str]:
        loads = Counter[str]()
        for scope, tokens in self._counted.values():
            loads[scope] += tokens
        return loads


def by_stakes(wording: Wording) -> bool:
    """Say whether a memory's stakes and kind alone would make it must-keep at its promotion."""
    return wording.stakes is Level.HIGH or (wording.stakes is Level.MEDIUM and wording.kind in GOVERNING_KINDS)


def at_promotion(memory: Memory, replaced: Sequence[Memory], load: MustKeepLoad) -> bool:
    """Return the default for a memory that is promoted in place of `replaced`. The load is left as it is."""
    if any(each.must_keep for each in replaced):
        return True
    if accepted(memory) or memory.standing is Standing.APPROVED_ONCE:
        return memory.must_keep
    claim = memory.wording
    return is_due(claim, replaced) and (not _is_guess(claim) or load.has_room_for(claim, replaced))


def is_due(claim: Claim, replaced: Sequence[Memory]) -> bool:
    """Say whether its stakes and kind ask for must-keep. An edited line of a file asks for no more than before."""
    as_before = any(accepted(each) and each.claim and each.claim.stakes.rank >= claim.stakes.rank for each in replaced)
    return by_stakes(claim) and not (as_before and _is_guess(claim))


def after_edit(old: Memory) -> bool | None:
    """An edit keeps what was chosen for the memory. None means that it was a proposal, and nothing was chosen."""
    return old.must_keep if old.since is not None else None


def at_adoption(memory: Memory, said: Claim, replaced: Sequence[Memory], load: MustKeepLoad) -> bool:
    """Return what adoption signs for a memory that a file states as `said`, and add it to the load."""
    inherited = [each for each in replaced if each.must_keep]
    if said.claimed.must_keep is not None:
        kept = said.claimed.must_keep
    elif not inherited and said.stakes is not Level.HIGH:
        kept = False
    else:
        # A rewritten line stays must-keep, unless it is a guess and is itself what would overfill the project.
        guessed = all(map(_was_guess, inherited)) if inherited else _is_guess(said)
        kept = not guessed or load.has_room_for(said, replaced) or (bool(inherited) and load.is_overgrown(said.scope))
        if not kept:
            load.left_out.append(memory)
    if kept:
        load.add(memory, replaced)
    return kept


def _is_guess(claim: Claim) -> bool:
    return claim.author == IMPORTER and claim.claimed.must_keep is None and not claim.claimed.gave_stakes


def _was_guess(memory: Memory) -> bool:
    """Say whether a memory is must-keep by a guess that no reviewer has since confirmed."""
    claim = memory.claim
    return claim is not None and _is_guess(claim) and claim.stakes is Level.HIGH and len(memory.decisions) == 1
