"""A reviewer writes in their own words here: a new memory, or a new version of one."""

from collections.abc import Mapping, Sequence

from muniment.app.actions.intake import propose
from muniment.app.actions.review.dispositions import put_in_force, replace, require_same_targets
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.governance import gate
from muniment.models.errors import Refused
from muniment.models.memories.claim import Claim, Draft, Wording
from muniment.models.memories.conditions import CONDITION_FIELDS
from muniment.models.memories.memory import LIVE, Memory
from muniment.models.progress import Progress, silent
from muniment.models.vocabulary import PromotionState, Relation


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


def revise(review: ReviewTransaction, old: Memory, changes: Mapping[str, object], must_keep: bool | None) -> str:
    change, before = review.change, old.wording
    if old.standing not in LIVE:
        raise Refused(f"{old.id} is {old.standing.label}.", "Edit the version in force, or write a new memory.")
    require_same_targets(review, old)
    if parts := {name: changes[name] for name in CONDITION_FIELDS if name in changes}:
        others = {name: value for name, value in changes.items() if name not in parts}
        changes = {**others, "applies_when": dict(before.applies_when) | parts}
    typed = Draft.parse({"content": "unchanged", **changes})
    edits = {name: getattr(typed, name) for name in changes if getattr(typed, name) != getattr(before, name)}
    if not edits:
        put_in_force(review, old, must_keep)
        return old.id
    if "content" in edits and "short_form" not in changes:
        edits["short_form"] = ""  # The old one would go on saying the old thing.
    if "content" not in edits and "valid_from" not in changes and old.since is not None:
        edits["valid_from"] = old.since  # So that no past valid time shows the old scope or boundary.
    draft = Draft.model_construct(**{name: getattr(before, name) for name in Wording.model_fields} | edits)
    Draft.parse({"content": "times", "valid_from": draft.valid_from, "valid_to": draft.valid_to})
    claim = gate.to_claim(draft, _author(review.reviewer)).but(unresolved=before.unresolved)
    new = change.get(_record(review, propose.next_version(change, claim, old)))

    _carry_links(review, old, new)
    replace(
        review, old, change.get(new.id), old.must_keep if must_keep is None and old.since is not None else must_keep
    )
    return new.id


def _carry_links(review: ReviewTransaction, old: Memory, new: Memory) -> None:
    """The new version stands where the old one stood."""
    change = review.change
    for link in old.outgoing():
        if link.state is PromotionState.REJECTED or (link.relation is Relation.SUPERSEDES and old.since is not None):
            continue
        propose.propose_links(change, new.id, [(link.relation, link.target)], [review.batch])
    for link in old.incoming():
        source = change.memory(link.source)
        if source and link.confirmed and link.relation in (Relation.CONTRADICTS, Relation.DEPENDS_ON):
            review.link(source, link.relation, new.id, confirmed=True)


def _author(reviewer: Reviewer) -> gate.Proposer:
    return gate.Proposer(author=f"human:{reviewer.name}")


def _record(review: ReviewTransaction, claim: Claim) -> str:
    return propose.record(review.change, claim, [review.batch], reviewer=review.reviewer.signer).subject
