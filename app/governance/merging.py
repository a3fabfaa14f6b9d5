"""This is the one rule for merging or combining memories: by default, nothing is lost.

The survivor is in force if any of them was, with the highest stakes, boundary, must-keep and guard. It also takes over
the scope, condition, dates and guidance of those in force. A proposal's reach was never approved, so it widens only
another proposal. Whatever cannot be taken over is named.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from muniment.app.governance.guards import strictest_guard
from muniment.app.governance.lineage import highest
from muniment.models.fields import MAX_LIST, MAX_NOTE
from muniment.models.instants import Instant, iso
from muniment.models.memories.claim import Claim
from muniment.models.memories.conditions import ALWAYS, AppliesWhen
from muniment.models.memories.memory import Memory
from muniment.models.scopes import encloses
from muniment.models.value import Value
from muniment.models.vocabulary import BranchStatus, Guard, Standing

_GUIDANCE = {"use_guidance": "the guidance", "reopen_conditions": "the reason to revisit it"}


class Loss(Value):
    """The survivor will lack something that one of the others has."""

    id: str
    what: str
    in_force: bool
    """Agents are served it today, so a reviewer must accept the loss before the merge."""


class Merger(Value):
    changes: dict[str, Any]
    """The survivor needs a new version with these fields of `Wording`."""
    in_force: bool
    must_keep: bool
    guard: Guard
    losses: tuple[Loss, ...]

    @property
    def gains(self) -> list[str]:
        """Say each change in words."""
        said: dict[str, Callable[[Any], str]] = {
            "stakes": lambda stakes: f"{stakes} stakes",
            "boundary": lambda boundary: f"the {boundary} boundary",
            "scope": _scope_words,
            "applies_when": lambda when: f"applying {when.label}",
            "valid_from": lambda _: "holding from now",
            "valid_to": lambda end: "holding until further notice" if end is None else f"holding until {iso(end)[:10]}",
        }
        return [
            said[name](value) if name in said else f"{_GUIDANCE[name]} “{value}”"
            for name, value in self.changes.items()
        ]


def merger(survivor: Memory, others: Sequence[Memory], now: Instant) -> Merger:
    """Work out what the survivor must become so that the others can go."""
    kept, everyone = survivor.wording, [survivor, *others]
    held = [each for each in everyone if each.standing is Standing.CONFIRMED and now < each.until]
    all_proposals = not held and survivor.standing is not Standing.CONFIRMED
    claims = [kept, *(each.wording for each in others if each in held or all_proposals)]
    guard = strictest_guard(held)
    ends = [claim.valid_to for claim in claims]
    wanted: dict[str, Any] = {
        "stakes": max((each.wording.stakes for each in everyone), key=lambda stakes: stakes.rank),
        "boundary": highest(each.facts.boundary for each in everyone),
        "scope": min((each.scope for each in claims if encloses(each.scope, kept.scope)), key=len),
        "applies_when": _any_of([claim.applies_when for claim in claims]),
        "valid_to": None if None in ends else max(filter(None, ends)),
        **{name: _joined([getattr(claim, name) for claim in claims], " ") for name in _GUIDANCE},
    }
    if (kept.valid_from or 0) > now and any(each.holds_at(now) for each in others):
        wanted["valid_from"] = None
    result = kept.but(**wanted)
    can_guard = result.applies_when.guardable
    return Merger(
        changes={name: value for name, value in wanted.items() if value != getattr(kept, name)},
        in_force=bool(held),
        must_keep=any(each.must_keep for each in held),
        guard=guard if can_guard else Guard.REMIND,
        losses=tuple(
            Loss(id=each.id, what=what, in_force=each in held) for each in everyone for what in _lost(each, result)
        ),
    )


def covers(one: Claim, other: Claim) -> bool:
    """Say whether the one applies in every scope, under every condition and on every branch that the other does."""
    return encloses(one.scope, other.scope) and _covers_condition(one, other) and _covers_branch(one, other)


def reach_of(claim: Claim) -> str:
    """Say where and when a claim applies, in words that can follow "applies"."""
    where = f"in {claim.scope}" if claim.scope else "everywhere"
    branch = "" if claim.branch_status is BranchStatus.CANONICAL else f", on the branch {claim.branch}"
    return where + (f", {claim.applies_when.label}" if claim.applies_when else "") + branch


def _lost(memory: Memory, result: Claim) -> Iterator[str]:
    claim = memory.wording
    if not encloses(result.scope, claim.scope):
        yield _scope_words(claim.scope)
    if not _covers_condition(result, claim):
        yield f"applying {claim.applies_when.label}"
    if not _covers_branch(result, claim):
        yield f"applying {reach_of(claim)}, outside the branch {result.branch}"
    if memory.guard is not Guard.REMIND and not result.applies_when.guardable:
        yield f"the guard {memory.guard}, which applies {claim.applies_when.label}"
    for name, words in _GUIDANCE.items():
        if getattr(claim, name) not in getattr(result, name):
            yield f"{words} “{getattr(claim, name)}”"


def _covers_condition(one: Claim, other: Claim) -> bool:
    wide, narrow = one.applies_when, other.applies_when
    within = set(narrow.paths) <= set(wide.paths) and set(narrow.commands) <= set(wide.commands)
    return not wide or (bool(narrow) and within and narrow.topic in wide.topic)


def _covers_branch(one: Claim, other: Claim) -> bool:
    both_on_it = other.branch_status is not BranchStatus.CANONICAL and one.branch == other.branch
    return one.branch_status is BranchStatus.CANONICAL or both_on_it


def _any_of(conditions: Sequence[AppliesWhen]) -> AppliesWhen:
    if not all(conditions):
        return ALWAYS
    return AppliesWhen(
        paths=tuple(dict.fromkeys(path for each in conditions for path in each.paths))[:MAX_LIST],
        commands=tuple(dict.fromkeys(command for each in conditions for command in each.commands))[:MAX_LIST],
        topic=_joined([each.topic for each in conditions], "; "),
    )


def _joined(texts: Sequence[str], separator: str) -> str:
    """Join the texts that add something and fit. One that does not fit is left out whole, and is then a loss."""
    joined = texts[0]
    for text in texts[1:]:
        longer = separator.join(filter(None, (joined, text)))
        if text not in joined and len(longer) <= MAX_NOTE:
            joined = longer
    return joined


def _scope_words(scope: str) -> str:
    return f"the scope {scope}" if scope else "the scope everywhere"
