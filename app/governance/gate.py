"""How a draft becomes a claim, and when it is only a repeat."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from muniment.app.governance import policy
from muniment.app.governance.screening import gives_orders, screen
from muniment.app.ledger.encoding import opaque, opaque_scope
from muniment.models.fields import MAX_NAME, MAX_NOTE
from muniment.models.instants import Instant
from muniment.models.ledger.facts import Proposed
from muniment.models.memories.claim import PROSE, Claim, Draft, Intake, Reference, Wording
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.memories.memory import TURNED_DOWN, UNDECIDED, Memory
from muniment.models.scopes import encloses, overlaps
from muniment.models.vocabulary import (
    Boundary,
    BranchStatus,
    Flag,
    Level,
    Relation,
    Standing,
    Trust,
    TruthClass,
)

_LABELS = ("branch", "object_id", "version", "packet_id")
_CLAIMED_LABELS = ("id", "author", "standing")
_SERVED = ("content", "short_form", "use_guidance", "reopen_conditions")
_WORDING = frozenset(Wording.model_fields)


@dataclass(frozen=True)
class Proposer:
    """Who stands at the door, as the door itself knows it, and how far they may see."""

    author: str
    """`agent:…` or `system:…`; `human:…` only together with that person's key."""
    scopes: tuple[str, ...] = ("",)
    """They may ask at these scopes and below."""
    boundary: Boundary = Boundary.PRIVATE
    run: str = ""
    own_files: bool = False
    """The text is from the user's own instruction files, whose orders are expected."""
    sees_unreviewed: bool = True
    """False for agents, to whom another's pending proposal does not exist."""

    @property
    def name(self) -> str:
        return self.author.partition(":")[2]

    def reaches(self, memory: Memory) -> bool:
        """Whether the memory's scope and boundary are within their grant."""
        if memory.claim is None or not self.boundary.admits(memory.facts.boundary):
            return False
        scope = memory.claim.scope
        return any(overlaps(granted, scope) for granted in self.scopes)

    def may_know_of(self, memory: Memory) -> bool:
        if memory.claim and self.author in (memory.claim.author, *memory.witnesses):
            return True
        reviewed = memory.promoted_at is not None or memory.standing is Standing.RULED_OUT
        return self.reaches(memory) and (reviewed or self.sees_unreviewed)

    def may_repeat(self, memory: Memory) -> bool:
        """A rejection within their grant also counts: they brought the text, and learn only that it is not wanted."""
        return self.may_know_of(memory) or (memory.standing in TURNED_DOWN and self.reaches(memory))


def to_claim(draft: Draft, proposer: Proposer, flags: Collection[Flag] = ()) -> Claim:
    """Every piece of free text is screened here, before it can reach the disk."""
    found = set(flags)

    def screened(text: str) -> str:
        safe, noticed = screen(text)
        found.update(noticed)
        return safe

    def label(text: str) -> str:
        return screened(text)[:MAX_NAME]

    fields = {name: getattr(draft, name) for name in draft.model_fields_set & _WORDING}
    fields |= {name: screened(fields[name]) for name in PROSE if name in fields}
    fields |= {name: label(fields[name]) for name in _LABELS if name in fields}
    if draft.tags:
        fields["tags"] = tuple(map(label, draft.tags))
    if when := draft.applies_when:
        paths, commands = tuple(map(label, when.paths)), tuple(map(label, when.commands))
        fields["applies_when"] = AppliesWhen(paths=paths, commands=commands, topic=screened(when.topic)[:MAX_NOTE])
    if "claimed" in fields:
        fields["claimed"] = draft.claimed.but(**{name: label(getattr(draft.claimed, name)) for name in _CLAIMED_LABELS})
    unresolved = tuple(Reference(type=each.type, to=label(each.to)) for each in draft.references)

    from_outside = not proposer.own_files and not proposer.author.startswith("human:")
    served = "\n".join([*(fields.get(name, "") for name in _SERVED), *when.paths, *when.commands, when.topic])
    if from_outside and gives_orders(served, external=draft.trust in (Trust.EXTERNAL, Trust.CLIENT_PROVIDED)):
        found.add(Flag.GIVES_ORDERS)
    cites = any(reference.type is Relation.DERIVED_FROM for reference in draft.references)
    if policy.truth_class(draft) is TruthClass.DERIVED and not (cites or draft.source or draft.evidence):
        found.add(Flag.NO_LINEAGE)
    return Claim(**fields, author=proposer.author, run=proposer.run, flags=tuple(sorted(found)), unresolved=unresolved)


def in_place_of(draft: Draft, replaced: Sequence[Memory]) -> Draft:
    """A successor takes the scope, boundary and condition of what it replaces, unless it names its own."""
    olds = [each.claim for each in replaced if each.claim]
    if not olds:
        return draft
    inherited: dict[str, object] = {
        "scope": olds[0].scope,
        "boundary": max((old.boundary for old in olds), key=lambda each: each.rank),
    }
    inherited["applies_when"] = olds[0].applies_when
    return draft.but(**{name: value for name, value in inherited.items() if name not in draft.model_fields_set})


def reach_flags(draft: Draft, replaced: Iterable[Memory]) -> list[Flag]:
    """Replacing a memory from another scope takes it from some readers, and a lower boundary shows it to more."""
    olds = (each.claim for each in replaced if each.claim)
    moved = any(old.scope != draft.scope or not draft.boundary.admits(old.boundary) for old in olds)
    return [Flag.CHANGES_REACH] if moved else []


def branch_id(workspace: str, wording: Wording) -> str | None:
    """A canonical memory may record the git branch it was made on, and still be shared."""
    return None if wording.branch_status is BranchStatus.CANONICAL else opaque(workspace, f"branch {wording.branch}")


def header_facts(workspace: str, claim: Claim, *, derived: bool) -> Proposed:
    return Proposed(
        boundary=claim.boundary,
        scope=opaque_scope(workspace, claim.scope),
        branch=branch_id(workspace, claim),
        valid_from=claim.valid_from,
        valid_to=claim.valid_to,
        derived=derived,
    )


def lapsed(memory: Memory, now: Instant) -> bool:
    """An untouched proposal lapses, unless its stakes are high."""
    old = now >= memory.waiting_since + policy.LAPSE_AFTER
    return old and memory.standing is Standing.PENDING and (not memory.claim or memory.claim.stakes is not Level.HIGH)


def adds_nothing(claim: Claim, links: Collection[tuple[Relation, str]], known: Memory) -> bool:
    """Given the same text: whether the claim brings no new scope, condition, branch, time or link."""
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


def repeated(
    claim: Claim, links: Collection[tuple[Relation, str]], same_text: Iterable[Memory], by: Proposer, now: Instant
) -> tuple[Memory, Intake] | None:
    """The memory that this claim only repeats, and what its proposer is told."""
    matches = [
        (known, state)
        for known in same_text
        if by.may_repeat(known) and adds_nothing(claim, links, known) and (state := repeat_state(known, now))
    ]
    return min(matches, key=lambda match: (not match[0].holds_at(now), match[1].rank, match[0].id), default=None)


def repeat_state(known: Memory, now: Instant) -> Intake | None:
    """None where saying it again is a new proposal: the text was superseded, has expired or has lapsed."""
    if known.holds_at(now) or known.standing is Standing.MERGED:
        return Intake.ALREADY_KNOWN
    if known.standing is Standing.CONFIRMED and now < known.until:
        return Intake.ALREADY_KNOWN
    if known.standing in UNDECIDED and not lapsed(known, now):
        return Intake.ALREADY_PENDING
    return Intake.PREVIOUSLY_REJECTED if known.standing in TURNED_DOWN else None
