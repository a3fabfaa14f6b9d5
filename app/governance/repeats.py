"""These rules say when a claim with known words only repeats a memory, and what its proposer is then told."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from muniment.app.governance.gate import SERVED, Proposer, lapsed
from muniment.app.governance.lineage import heirs, merged_into
from muniment.app.governance.screening import fingerprint
from muniment.models.instants import Instant
from muniment.models.memories.claim import Claim, Intake
from muniment.models.memories.memory import LIVE, TURNED_DOWN, UNDECIDED, Lookup, Memory
from muniment.models.scopes import encloses
from muniment.models.vocabulary import BranchStatus, Relation, Standing

SUBSTANCE = (*SERVED[1:], "kind", "stakes", "scope", "boundary", "applies_when", "valid_from", "valid_to")
"""Beside its content, these fields decide what a memory tells agents, and which of them it reaches."""


class Match(NamedTuple):
    memory: Memory
    state: Intake


def repeated(
    claim: Claim,
    links: Collection[tuple[Relation, str]],
    same_text: Iterable[Memory],
    by: Proposer,
    lookup: Lookup,
    now: Instant,
) -> Match | None:
    """Find the memory that the claim repeats, if there is one. Boundaries are left for the caller to compare."""
    matches = [
        Match(known, state)
        for known in same_text
        if by.may_repeat(known) and adds_nothing(claim, links, known) and (state := repeat_state(known, lookup, now))
        if not by.is_person or _is_what_they_wrote(known, claim)
    ]

    def preference(match: Match) -> tuple[object, ...]:
        known = match.memory
        return not known.holds_at(now), known.standing is Standing.MERGED, match.state.rank, known.id

    return min(matches, key=preference, default=None)


def adds_nothing(claim: Claim, links: Collection[tuple[Relation, str]], known: Memory) -> bool:
    """Given the same text, say whether the claim brings no new scope, condition, branch, time or link."""
    old = known.wording
    if not encloses(old.scope, claim.scope) or claim.applies_when != old.applies_when:
        return False
    on_branch = old.branch_status is not BranchStatus.CANONICAL
    if on_branch and (claim.branch_status is BranchStatus.CANONICAL or claim.branch != old.branch):
        return False
    if claim.valid_from not in (None, old.valid_from) or claim.valid_to not in (None, old.valid_to):
        return False
    had = {(link.relation, link.target) for link in known.outgoing()}
    return had.issuperset(links) and set(old.unresolved).issuperset(claim.unresolved)


def repeat_state(known: Memory, lookup: Lookup, now: Instant) -> Intake | None:
    """Return None where saying it again is a new proposal: the text was superseded, has expired or has lapsed."""
    if known.standing is Standing.MERGED:
        return _state_of_survivor(known, lookup, now)
    if known.holds_at(now) or (known.standing is Standing.CONFIRMED and now < known.until):
        return Intake.ALREADY_KNOWN
    if known.standing in UNDECIDED and not lapsed(known, now):
        return Intake.ALREADY_PENDING
    return Intake.PREVIOUSLY_REJECTED if known.standing in TURNED_DOWN else None


def can_stand_for(known: Memory, claim: Claim) -> bool:
    """Say whether promoting the known copy would put in force exactly what the claim says, and nothing unseen."""
    return all(getattr(known.wording, name) == getattr(claim, name) for name in SUBSTANCE)


def with_another_boundary(known: Memory, claim: Claim) -> Claim:
    """A proposal to change a known memory's boundary keeps its scope, and whatever else the claim does not name."""
    names = {"scope", *(name for name in (*SUBSTANCE, "tags") if name not in claim.model_fields_set)}
    kept: dict[str, Any] = {name: getattr(known.wording, name) for name in names}
    unreviewed = known.wording.flags if known.standing in UNDECIDED else ()
    return claim.but(**kept).but(flags=tuple(sorted({*claim.flags, *unreviewed})))


def _state_of_survivor(merged: Memory, lookup: Lookup, now: Instant) -> Intake | None:
    """Merged words are known only while the words that they were merged into still stand, and in their scope."""
    survivor = lookup(merged_into(merged) or "")
    if survivor is None or survivor.claim is None:
        return None
    for heir in heirs(survivor, lookup):
        if heir.claim is None or heir.standing not in LIVE or not encloses(heir.claim.scope, merged.wording.scope):
            continue
        if not heir.predecessors or fingerprint(heir.claim.content) == fingerprint(survivor.claim.content):
            return repeat_state(heir, lookup, now)
    return None


def _is_what_they_wrote(known: Memory, claim: Claim) -> bool:
    """A reviewer's own words go into force at once, so they are never folded into a copy that says more."""
    if known.standing in UNDECIDED:
        return can_stand_for(known, claim) and not any(known.outgoing())
    return known.standing is Standing.CONFIRMED and known.wording.scope == claim.scope
