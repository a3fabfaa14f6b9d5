"""A reviewer writes in their own words here: a new memory, or a new version of one."""

from collections.abc import Mapping, Sequence
from typing import Any

from muniment.app.actions.intake import propose
from muniment.app.actions.intake.absolute_paths import with_rooted_paths
from muniment.app.actions.review.promotion import put_in_force, replace, require_same_targets
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.governance import gate
from muniment.app.governance.merging import reach_of
from muniment.app.governance.must_keep import after_edit
from muniment.app.governance.transitions import Change, require_allowed
from muniment.models.memories.claim import Claim, Draft, Wording
from muniment.models.memories.conditions import CONDITION_FIELDS
from muniment.models.memories.memory import AWAITING_REVIEW, CARRIED_LINKS, Memory
from muniment.models.progress import Progress, silent
from muniment.models.review.effects import EffectKind
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Disposition, Guard, PromotionState, Relation, Standing


def remember(reviewer: Reviewer, draft: Draft, *, must_keep: bool | None = None, reason: str = "") -> Outcome:
    """Write a memory and put it in force, in one step. `changed` holds its id."""
    with review_transaction(reviewer, reason) as review:
        by, signer = _author(reviewer), reviewer.signer
        receipt = propose.submit(review.change, draft, by, also_about=[review.batch], reviewer=signer)
        return review.each([receipt.id], lambda memory: put_in_force(review, memory, must_keep))


def edit(
    reviewer: Reviewer,
    ids: Sequence[str],
    changes: Mapping[str, object],
    *,
    must_keep: bool | None = None,
    reason: str = "",
    progress: Progress = silent,
) -> Outcome:
    """Replace each with a new version, in force, that differs in these fields of `Wording`.

    The original stays in history. `changed` holds the new versions' ids.
    """
    with review_transaction(reviewer, reason, progress) as review:
        return review.each_anew(ids, lambda memory: revise(review, memory, changes, must_keep))


def revise(
    review: ReviewTransaction,
    old: Memory,
    changes: Mapping[str, object],
    must_keep: bool | None,
    guard: Guard | None = None,
    *,
    same_author: bool = False,
) -> str:
    """Put a new version in force in the reviewer's name, if anything differs. Return the id of the one in force.

    With `same_author`, the version only spells out what the old one already said, and so stays its author's.
    """
    change, before = review.change, old.wording
    require_allowed(old, Change.EDIT)
    require_same_targets(review, old)
    if parts := {name: changes[name] for name in CONDITION_FIELDS if name in changes}:
        others = {name: value for name, value in changes.items() if name not in parts}
        changes = {**others, "applies_when": dict(before.applies_when) | parts}
    typed = with_rooted_paths(Draft.parse({"content": "unchanged", **changes}))
    for remark in typed.remarks:
        review.tell(EffectKind.READ_AS, old, after=remark)
    edits = {name: getattr(typed, name) for name in changes if getattr(typed, name) != getattr(before, name)}
    if not edits:
        put_in_force(review, old, must_keep, guard)
        return old.id
    if "content" in edits and "short_form" not in changes:
        edits["short_form"] = ""  # The old one would go on saying the old thing.
    if "content" not in edits and "valid_from" not in changes and old.since is not None:
        edits["valid_from"] = old.since  # So that no past valid time shows the old scope or boundary.
    draft = Draft.model_construct(**{name: getattr(before, name) for name in Wording.model_fields} | edits)
    Draft.parse({"content": "times", "valid_from": draft.valid_from, "valid_to": draft.valid_to})
    claim = gate.to_claim(draft, _author(review.reviewer)).but(unresolved=before.unresolved)
    claim = claim.but(author=before.author, run=before.run) if same_author else claim
    new = change.get(record_signed(review, propose.next_version(change, claim, old)))

    _carry_links(review, old, new)
    replace(review, old, change.get(new.id), after_edit(old) if must_keep is None else must_keep, guard)
    return new.id


def restate(review: ReviewTransaction, proposal: Memory, changes: Mapping[str, Any]) -> str:
    """Merge a proposal into a copy with other valid fields, and return the copy's id. The copy awaits review too."""
    copy = copy_of(review, proposal, changes)
    links = [(link.relation, link.target) for link in proposal.outgoing() if link.state is PromotionState.PROPOSED]
    propose.propose_links(review.change, copy, links, [review.batch])
    review.rule(proposal, Disposition.MERGE, to=copy)
    return copy


def successor_for(review: ReviewTransaction, replaced: Sequence[Memory], new: Memory) -> str:
    """Return the id to put in force where it is the reviewer, and not its proposer, who says what a proposal replaces.

    If the proposal's silence would lower a boundary or drop a condition, this is a copy that takes those over.
    """
    olds = [each for each in replaced if each.claim and each.standing is Standing.CONFIRMED]
    named_one = not {link.target for link in new.outgoing(Relation.SUPERSEDES)}.isdisjoint(each.id for each in olds)
    if not olds or named_one or new.standing not in AWAITING_REVIEW or not new.claim or new.claim.retires:
        return new.id
    if changes := gate.reach_to_take_over(new.wording, olds):
        new = review.change.get(restate(review, new, changes))
        review.tell(EffectKind.REACH_TAKEN_OVER, new, after=f"{reach_of(new.wording)}, and is {new.facts.boundary}")
    elif not any(encloses(each.wording.scope, new.wording.scope) for each in olds):
        review.tell(EffectKind.REACH_WIDENED, new, before=reach_of(olds[0].wording), after=reach_of(new.wording))
    return new.id


def copy_of(review: ReviewTransaction, memory: Memory, changes: Mapping[str, Any]) -> str:
    """Record an undecided copy of a memory under its own author, and return its id."""
    signer = review.reviewer.signer if memory.wording.author.startswith("human:") else None
    claim, derived = memory.wording.but(**changes), memory.standing is Standing.DERIVED
    return propose.record(review.change, claim, [review.batch], derived=derived, reviewer=signer).subject


def _carry_links(review: ReviewTransaction, old: Memory, new: Memory) -> None:
    """The new version stands where the old one stood."""
    change = review.change
    for link in old.outgoing():
        if link.state is PromotionState.REJECTED or (link.relation is Relation.SUPERSEDES and old.since is not None):
            continue
        propose.propose_links(change, new.id, [(link.relation, link.target)], [review.batch])
    for link in old.incoming():
        source = change.memory(link.source)
        if source and link.confirmed and link.relation in CARRIED_LINKS:
            review.link(source, link.relation, new.id, confirmed=True)


def _author(reviewer: Reviewer) -> gate.Proposer:
    return gate.Proposer(author=f"human:{reviewer.name}")


def record_signed(review: ReviewTransaction, claim: Claim) -> str:
    """Record an undecided claim under the reviewer's key, as part of this decision, and return its id."""
    return propose.record(review.change, claim, [review.batch], reviewer=review.reviewer.signer).subject
