"""These actions close a branch, by abandoning it or by merging it as proposals. Either can be undone."""

from collections.abc import Mapping

from muniment.app.actions.intake import propose
from muniment.app.actions.library.branches import memories_on
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.actions.review.writing import record_signed
from muniment.app.governance import gate, repeats
from muniment.app.governance.records import displaced
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.memories.claim import Intake
from muniment.models.memories.memory import LIVE, Memory
from muniment.models.vocabulary import BranchStatus, Disposition, PromotionState, Relation, Standing


def abandon_branch(reviewer: Reviewer, name: str, *, reason: str = "") -> Outcome:
    """What held on it is retired, and what waited on it is rejected."""
    with review_transaction(reviewer, reason) as review:

        def decide(memory: Memory) -> None:
            held = memory.standing is Standing.CONFIRMED
            review.rule(
                memory, Disposition.RETIRE if held else Disposition.REJECT, branch_status=BranchStatus.ABANDONED
            )

        return review.each([each.id for each in memories_on(review.change, name) if each.standing in LIVE], decide)


def merge_branch(reviewer: Reviewer, name: str, *, reason: str = "") -> Outcome:
    """Each of its memories becomes a canonical proposal, with its links. `changed` holds those; none is in force."""
    with review_transaction(reviewer, reason) as review:
        change = review.change
        merging = [each for each in memories_on(change, name) if each.standing in LIVE]
        links = {each.id: _links(change, each) for each in merging}
        known = {each.id: same for each in merging if (same := _already_canonical(change, each, links[each.id]))}
        copies = {each.id: _copy(review, each) for each in merging if each.id not in known}
        heirs = known | copies
        for original, copy in copies.items():
            propose.propose_links(change, copy, _redirected(links[original], heirs), [review.batch])
        for memory in merging:
            review.rule(memory, Disposition.MERGE, to=heirs[memory.id], branch_status=BranchStatus.MERGED)
        return review.outcome(list(copies.values()), list(known.values()))


def _links(view: ReadTransaction, memory: Memory) -> propose.Links:
    others = [link for link in memory.outgoing() if link.relation is not Relation.SUPERSEDES]
    return [
        *((Relation.SUPERSEDES, each.id) for each in displaced(memory, view.memory)),
        *((link.relation, link.target) for link in others if link.state is not PromotionState.REJECTED),
    ]


def _redirected(links: propose.Links, heirs: Mapping[str, str]) -> propose.Links:
    return [(relation, heirs.get(target, target)) for relation, target in links]


def _already_canonical(view: ReadTransaction, memory: Memory, links: propose.Links) -> str | None:
    claim = memory.wording.but(branch_status=BranchStatus.CANONICAL)
    same_text = (each for each in view.with_text(claim.content) if each.facts.boundary.admits(memory.facts.boundary))
    repeat = repeats.repeated(claim, links, same_text, gate.Proposer("system:merge"), view.memory, view.now)
    return repeat.memory.id if repeat and repeat.state is not Intake.PREVIOUSLY_REJECTED else None


def _copy(review: ReviewTransaction, memory: Memory) -> str:
    claim = memory.wording.but(branch_status=BranchStatus.CANONICAL, run=f"merge of {memory.wording.branch}")
    if claim.author.startswith("human:"):  # A person's name may only stand over their own signature.
        claim = claim.but(author=f"human:{review.reviewer.name}", claimed=claim.claimed.but(author=claim.author))
    claim = propose.next_version(review.change, claim, memory)
    return record_signed(review, claim)
