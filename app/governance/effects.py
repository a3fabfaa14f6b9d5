"""These rules compare memories before and after a decision, to find what the reviewer must be told that it did."""

from collections.abc import Iterator, Mapping

from muniment.app.governance.lineage import heirs
from muniment.app.governance.merging import covers, reach_of
from muniment.app.governance.screening import fingerprint
from muniment.models.instants import Instant
from muniment.models.memories.memory import LIVE, Lookup, Memory
from muniment.models.review.effects import Effect, EffectKind, excerpt
from muniment.models.vocabulary import Guard, Standing


def effects_of(before: Mapping[str, Memory], after: Lookup, now: Instant) -> Iterator[Effect]:
    """`before` holds the whole lineage of every memory that the decision touched."""
    for old in before.values():
        if (new := after(old.id)) is None:
            continue
        standing_in = [each for each in heirs(new, after) if each.standing in LIVE and each.claim]
        if old.standing in LIVE or (new.standing in LIVE and new.claim):
            yield from _of_boundary(old, new, standing_in)
        if old.holds_at(now):
            yield from _of_force(old, new, [each for each in (*standing_in, new) if each.holds_at(now)])


def _of_boundary(old: Memory, new: Memory, standing_in: list[Memory]) -> Iterator[Effect]:
    was = old.facts.boundary
    if lower := [each.facts.boundary for each in standing_in if not each.facts.boundary.admits(was)]:
        yield _effect(EffectKind.BOUNDARY_LOWERED, new, was, lower[0])
    elif not was.admits(new.facts.boundary) and old.standing is Standing.CONFIRMED:
        yield _effect(EffectKind.BOUNDARY_RAISED, new, was, new.facts.boundary)


def _of_force(old: Memory, new: Memory, holding: list[Memory]) -> Iterator[Effect]:
    heir = max(holding, key=lambda each: (each.must_keep, each.guard.rank), default=None)
    if heir and heir.guard.rank < old.guard.rank:
        yield _effect(EffectKind.GUARD_WEAKENED, new, old.guard, heir.guard)
    elif heir is None and old.guard is not Guard.REMIND:
        yield _effect(EffectKind.GUARD_WEAKENED, new, old.guard, "none")
    if not old.must_keep:
        return
    if heir is None:
        yield _effect(EffectKind.MUST_KEEP_ENDED, new)
        return
    if old.claim and heir.claim:
        if fingerprint(heir.claim.content) != fingerprint(old.claim.content):
            yield _effect(EffectKind.MUST_KEEP_REPLACED, new, after=excerpt(heir.claim.content))
        if not covers(heir.claim, old.claim):
            yield _effect(EffectKind.MUST_KEEP_NARROWED, new, reach_of(old.claim), reach_of(heir.claim))
    if not heir.must_keep:
        yield _effect(EffectKind.MUST_KEEP_DROPPED, heir)


def _effect(kind: EffectKind, memory: Memory, before: str = "", after: str = "") -> Effect:
    content = memory.claim.content if memory.claim else ""
    return Effect(kind=kind, id=memory.id, content=content, before=before, after=after)
