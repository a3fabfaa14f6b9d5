"""These rules turn a draft into a claim: they screen its text, and fill in the reach that it did not name."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from muniment.app.governance import policy
from muniment.app.governance.lineage import highest
from muniment.app.governance.screening import gives_orders, screen
from muniment.app.ledger.encoding import opaque, opaque_scope
from muniment.models.errors import BadInput
from muniment.models.fields import MAX_CONTENT, MAX_EVIDENCE, MAX_NAME, MAX_NOTE
from muniment.models.instants import Instant
from muniment.models.ledger.facts import Proposed
from muniment.models.memories.claim import PROSE, Claim, Draft, Reference, Wording
from muniment.models.memories.conditions import ALWAYS, AppliesWhen
from muniment.models.memories.memory import TURNED_DOWN, Memory
from muniment.models.scopes import is_personal, overlaps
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

SERVED = ("content", "short_form", "use_guidance", "reopen_conditions")
"""A packet can serve the text of these fields."""

_LABELS = ("branch", "object_id", "version", "packet_id")
_CLAIMED_LABELS = ("id", "author", "standing")
_WORDING = frozenset(Wording.model_fields)


@dataclass(frozen=True)
class Proposer:
    """A door describes whoever is proposing with this. None of it comes from the draft."""

    author: str
    """It starts with `agent:` or `system:`, or with `human:` if that person's key signs the proposal."""
    scopes: tuple[str, ...] = ("",)
    """They may ask at these scopes and below."""
    boundary: Boundary = Boundary.PRIVATE
    run: str = ""
    own_files: bool = False
    """The text is from the user's own instruction files, whose orders are expected."""
    sees_unreviewed: bool = True
    """This is false for agents, to whom another's pending proposal does not exist."""
    scope: str = ""
    """A draft goes here if it names no scope and replaces nothing."""
    packet_boundary: Boundary = Boundary.PUBLIC
    """This is the highest boundary in the packet that they worked from."""

    @property
    def name(self) -> str:
        return self.author.partition(":")[2]

    @property
    def is_person(self) -> bool:
        return self.author.startswith("human:")

    @property
    def is_given_personal(self) -> bool:
        """For an agent, "everywhere" leaves out the personal project, which its grant or its start must name."""
        return self.sees_unreviewed or any(map(is_personal, self.scopes))

    def reaches(self, memory: Memory) -> bool:
        """Say whether the memory's scope and boundary are within their grant."""
        if memory.claim is None or not self.boundary.admits(memory.facts.boundary):
            return False
        scope = memory.claim.scope
        within = any(overlaps(granted, scope) for granted in self.scopes)
        return within and (self.is_given_personal or not is_personal(scope))

    def may_know_of(self, memory: Memory) -> bool:
        if memory.claim and self.author in (memory.claim.author, *memory.witnesses):
            return True
        reviewed = memory.promoted_at is not None or memory.standing is Standing.RULED_OUT
        return self.reaches(memory) and (reviewed or self.sees_unreviewed)

    def may_repeat(self, memory: Memory) -> bool:
        """A rejection within their grant also counts: they brought the text, and learn only that it is not wanted."""
        return self.may_know_of(memory) or (memory.standing in TURNED_DOWN and self.reaches(memory))


def to_claim(draft: Draft, proposer: Proposer, flags: Collection[Flag] = ()) -> Claim:
    """Screen every piece of free text before it can reach the disk. The claim remembers which fields were named."""
    found = {*flags, *draft.flags}

    def screened(text: str) -> str:
        safe, noticed = screen(text)
        found.update(noticed)
        return safe

    def label(text: str) -> str:
        return screened(text)[:MAX_NAME]

    def prose(name: str, text: str) -> str:
        safe, limit = screened(text), limit_of(name)
        if len(safe) > max(limit, len(text)):
            raise BadInput(
                f"Bad {name}: it has {len(safe):,} characters once hidden ones are spelled out and credentials are "
                f"masked, and the limit is {limit:,}.",
                "Remove those, or shorten it; it will fail again unchanged.",
            )
        return safe

    fields = {name: getattr(draft, name) for name in draft.model_fields_set & _WORDING}
    fields |= {name: prose(name, fields[name]) for name in PROSE if name in fields}
    fields |= {name: label(fields[name]) for name in _LABELS if name in fields}
    if draft.tags:
        fields["tags"] = tuple(map(label, draft.tags))
    if when := draft.applies_when:
        paths, commands = tuple(map(label, when.paths)), tuple(map(label, when.commands))
        fields["applies_when"] = AppliesWhen(paths=paths, commands=commands, topic=prose("topic", when.topic))
    if "claimed" in fields:
        fields["claimed"] = draft.claimed.but(**{name: label(getattr(draft.claimed, name)) for name in _CLAIMED_LABELS})
    unresolved = tuple(Reference(type=each.type, to=label(each.to)) for each in draft.references)

    from_outside = not proposer.own_files and not proposer.is_person
    served = "\n".join([*(fields.get(name, "") for name in SERVED), *when.paths, *when.commands, when.topic])
    if from_outside and gives_orders(served, external=draft.trust in (Trust.EXTERNAL, Trust.CLIENT_PROVIDED)):
        found.add(Flag.GIVES_ORDERS)
    cites = any(reference.type is Relation.DERIVED_FROM for reference in draft.references)
    if policy.truth_class(draft) is TruthClass.DERIVED and not (cites or draft.source or draft.evidence):
        found.add(Flag.NO_LINEAGE)
    return Claim(**fields, author=proposer.author, run=proposer.run, flags=tuple(sorted(found)), unresolved=unresolved)


def limit_of(field: str) -> int:
    return {"content": MAX_CONTENT, "evidence": MAX_EVIDENCE}.get(field, MAX_NOTE)


def with_reach(claim: Claim, proposer: Proposer, replaced: Sequence[Memory]) -> Claim:
    """Fill in the scope, condition and boundary that the claim did not name, so that silence widens nothing.

    They come from what it replaces, and otherwise from the door. A claim that names others is flagged.
    """
    olds = [each.claim for each in replaced if each.claim]
    inherited = inherited_boundary(proposer, replaced)
    defaults: dict[str, Any] = {
        "scope": olds[0].scope if olds else proposer.scope,
        "boundary": inherited if replaced else highest([inherited, Boundary.INTERNAL]),
        "applies_when": olds[0].applies_when if olds else ALWAYS,
    }
    unnamed = defaults.keys() - claim.model_fields_set
    claim = claim.but(**{name: defaults[name] for name in unnamed if defaults[name] != getattr(claim, name)})
    moved = any((old.scope, old.applies_when) != (claim.scope, claim.applies_when) for old in olds)
    if not proposer.is_person and (moved or not claim.boundary.admits(inherited)):
        return claim.but(flags=tuple(sorted({*claim.flags, Flag.CHANGES_REACH})))
    return claim


def reach_to_take_over(claim: Claim, replaced: Sequence[Memory]) -> dict[str, Any]:
    """Return the fields that a stored claim must take from what it is about to replace, so that none is lost.

    A stored claim does not say which fields were named, so each one at its default counts as unnamed.
    """
    changes: dict[str, Any] = {}
    boundary, olds = highest(each.facts.boundary for each in replaced), [each.wording for each in replaced]
    if claim.boundary is Boundary.INTERNAL and not claim.boundary.admits(boundary):
        changes["boundary"] = boundary
    if not claim.applies_when and olds[0].applies_when and len({each.applies_when for each in olds}) == 1:
        changes["applies_when"] = olds[0].applies_when
    if changes and not claim.scope and len({each.scope for each in olds}) == 1:
        changes["scope"] = olds[0].scope
    return changes


def inherited_boundary(proposer: Proposer, replaced: Sequence[Memory]) -> Boundary:
    """Return the highest boundary among what a claim replaces and the packet that it was made from."""
    return highest([proposer.packet_boundary, *(each.facts.boundary for each in replaced)])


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
