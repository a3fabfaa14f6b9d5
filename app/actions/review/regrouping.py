"""These decisions change how several memories are grouped: many become one, or one becomes many."""

from collections.abc import Mapping, Sequence
from typing import Any

from muniment.app.actions.inbox.queues import inbox_items_in
from muniment.app.actions.review.merging import merge_into, require_nothing_lost
from muniment.app.actions.review.promotion import put_in_force, replace
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.actions.review.writing import record_signed, successor_for
from muniment.app.governance import gate
from muniment.app.governance.lineage import heirs
from muniment.app.governance.merging import merger
from muniment.app.governance.transitions import Change, require_allowed
from muniment.models.errors import BadInput, Refused
from muniment.models.memories.claim import Draft, Wording
from muniment.models.memories.memory import CARRIED_LINKS, LIVE, Memory
from muniment.models.progress import Progress, silent
from muniment.models.review.inbox import Likeness
from muniment.models.review.topics import Fate
from muniment.models.vocabulary import Disposition, Kind, PromotionState, Relation, Standing

_NOT_CARRIED = {"short_form": "", "source": "", "evidence": "", "packet_id": "", "object_id": "", "version": ""}
"""New words have the reviewer as their source, and start a lineage of their own."""


class Combination(Outcome):
    id: str


def supersede_all(
    reviewer: Reviewer, olds: Sequence[str], new: str, *, must_keep: bool | None = None, reason: str = ""
) -> Outcome:
    with review_transaction(reviewer, reason) as review:
        replaced = _distinct(review, olds)
        return review.each_anew([new], lambda memory: _supersede(review, replaced, memory.id, must_keep))


def decide_topic(reviewer: Reviewer, fates: Mapping[str, Fate], *, reason: str = "") -> Outcome:
    """Put the picked wording in force, and give the rest of its topic their fates. `changed` holds the one in force."""
    with review_transaction(reviewer, reason) as review:
        change = review.change

        def having(fate: Fate) -> list[Memory]:
            return change.memories(each for each in fates if fates[each] is fate)

        if ended := [each for each in change.memories(fates) if each.standing not in LIVE]:
            raise Refused(f"{ended[0].id} has since been decided.", "Look at the topic again.")
        (picked,) = having(Fate.PICKED)
        # The person saw what each member would become, and that outranks what the proposer said it replaces.
        for link in picked.outgoing(Relation.SUPERSEDES):
            if link.state is PromotionState.PROPOSED and fates.get(link.target) in (Fate.LEFT, Fate.MARKED):
                review.link(picked, Relation.SUPERSEDES, link.target, confirmed=False)
        picked = change.get(_supersede(review, having(Fate.SUPERSEDED), picked.id, None))
        if picked.standing is not Standing.CONFIRMED:
            put_in_force(review, picked, None)
        for rival in having(Fate.REJECTED):
            review.rule(rival, Disposition.REJECT)
        for wider in having(Fate.MARKED):
            review.link(change.get(picked.id), Relation.CONTRADICTS, wider.id, confirmed=True)
        for repeat in having(Fate.MERGED):
            if repeat.standing in LIVE:
                merge_into(review, repeat, _heir(review, picked.id), accept_loss=False)
        return review.outcome([_heir(review, picked.id).id])


def merge_repeats(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "", progress: Progress = silent) -> Outcome:
    """Merge each proposal that only repeats a memory in force into that memory. The others are left."""
    with review_transaction(reviewer, reason, progress) as review:
        originals = {
            item.id: each.id
            for item in inbox_items_in(reviewer.workspace, review.change, ids)
            for each in reversed(item.neighbours)
            if each.relation is Likeness.DUPLICATE and not (item.reasons or each.waiting or each.turned_down)
        }
        return review.each(
            originals, lambda each: merge_into(review, each, _heir(review, originals[each.id]), accept_loss=False)
        )


def combine(
    reviewer: Reviewer,
    ids: Sequence[str],
    content: str,
    *,
    accept_loss: bool = False,
    must_keep: bool | None = None,
    reason: str = "",
) -> Combination:
    """Replace them with one memory in the reviewer's words, which by the rule for merging loses nothing of theirs."""
    with review_transaction(reviewer, reason) as review:
        members = _distinct(review, ids)
        if len(members) < 2:
            raise BadInput("Combining takes at least two memories.", "Name another, or use `muniment edit`.")
        new = _combined(review, members, {"content": content}, must_keep, accept_loss=accept_loss)
        return Combination(**dict(review.outcome([new])), id=new)


def for_all_projects(reviewer: Reviewer, ids: Sequence[str], *, reason: str = "") -> Outcome:
    """Put the first one's words in force everywhere, in the place of it and of its twins in other projects."""
    with review_transaction(reviewer, reason) as review:
        members = _distinct(review, ids)
        changes = {"content": members[0].wording.content, "scope": ""}
        return review.outcome([_combined(review, members, changes, None, accept_loss=True)])


def split(reviewer: Reviewer, reference: str, parts: Sequence[str], *, reason: str = "") -> Outcome:
    """Replace a memory with several, each of which keeps its reach, stakes, must-keep and guard."""
    texts = list(dict.fromkeys(filter(None, map(str.strip, parts))))
    if len(texts) < 2:
        raise BadInput("Splitting takes at least two different parts.", "Give another, or edit it instead.")
    with review_transaction(reviewer, reason) as review:
        old = review.change.get(reference)
        require_allowed(old, Change.EDIT)
        new = [_write(review, old, {"content": text}) for text in texts]
        earlier = [link.target for link in old.outgoing(Relation.SUPERSEDES) if link.state is PromotionState.PROPOSED]
        for part in new:
            for target in (old.id, *earlier):
                review.link(review.change.get(part), Relation.SUPERSEDES, target, confirmed=True, alongside=new)
            kept = old.must_keep if old.standing is Standing.CONFIRMED else None
            put_in_force(review, review.change.get(part), kept, replacing=[old])
            _carry_links(review, old, part, among=[old])
        return review.outcome(new)


def _combined(
    review: ReviewTransaction,
    members: Sequence[Memory],
    changes: Mapping[str, Any],
    must_keep: bool | None,
    *,
    accept_loss: bool,
) -> str:
    for member in members:
        require_allowed(member, Change.EDIT)
    base = min(members, key=lambda each: (each.standing is not Standing.CONFIRMED, len(each.wording.scope)))
    plan = merger(base, [each for each in members if each is not base], review.change.now)
    if not accept_loss:
        require_nothing_lost(plan.losses)
    warns = any(each.wording.kind is Kind.CAUTION for each in members)
    new = _write(review, base, {**plan.changes, "kind": Kind.CAUTION if warns else base.wording.kind, **changes})
    _replace_all(review, members, new, must_keep)
    for member in members:
        _carry_links(review, member, new, among=members)
    return new


def _write(review: ReviewTransaction, like: Memory, changes: Mapping[str, Any]) -> str:
    """Record the reviewer's words with the other fields of `like`, and return the new id. It is not yet in force."""
    fields: dict[str, Any] = {name: getattr(like.wording, name) for name in Wording.model_fields}
    fields |= {**_NOT_CARRIED, "boundary": like.facts.boundary, **changes}
    fields["content"] = Draft.parse({"content": fields["content"]}).content
    claim = gate.to_claim(Draft.model_construct(**fields), gate.Proposer(author=f"human:{review.reviewer.name}"))
    return record_signed(review, claim)


def _supersede(review: ReviewTransaction, olds: Sequence[Memory], new: str, must_keep: bool | None) -> str:
    """Return the id of the successor, which may be a copy of the one that was named."""
    successor = successor_for(review, olds, review.change.get(new))
    _replace_all(review, olds, successor, must_keep)
    return successor


def _replace_all(review: ReviewTransaction, olds: Sequence[Memory], new: str, must_keep: bool | None) -> None:
    """The successor takes its guard from the first that it replaces, so the strictest goes first."""
    if must_keep is None and len(olds) > 1 and any(each.must_keep for each in olds):
        must_keep = True
    for old in sorted(olds, key=lambda each: -each.guard.rank):
        replace(review, review.change.get(old.id), review.change.get(new), must_keep)


def _carry_links(review: ReviewTransaction, old: Memory, new: str, among: Sequence[Memory]) -> None:
    """What the old one depended on, or was marked as conflicting with, holds of the new one too."""
    for link in old.links:
        other = link.other(old.id)
        carried = link.relation is Relation.CONTRADICTS or link.source == old.id
        if link.confirmed and link.relation in CARRIED_LINKS and carried and all(each.id != other for each in among):
            review.link(review.change.get(new), link.relation, other, confirmed=True)


def _distinct(review: ReviewTransaction, references: Sequence[str]) -> list[Memory]:
    return list({each.id: each for each in map(review.change.get, references)}.values())


def _heir(review: ReviewTransaction, memory_id: str) -> Memory:
    """A merge can give its survivor a new version."""
    return heirs(review.change.get(memory_id), review.change.memory)[0]
