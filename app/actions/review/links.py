"""These actions decide on a link between memories that already exist."""

from muniment.app.actions.intake.links import LinkRequest, link_between, require_linkable
from muniment.app.actions.review.promotion import replace
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.models.errors import NotFound, Refused
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Relation


def confirm_link(reviewer: Reviewer, link: LinkRequest, *, reason: str = "") -> Outcome:
    """It need not have been proposed. Confirming `supersedes` is superseding, and so promotes the source."""
    with review_transaction(reviewer, reason) as review:
        target = review.change.get(link.target)

        def decide(source: Memory) -> None:
            require_linkable(source, target)
            if link.relation is Relation.SUPERSEDES:
                replace(review, target, source, None)
            else:
                review.link(source, link.relation, target.id, confirmed=True)

        return review.each([link.source], decide)


def reject_link(reviewer: Reviewer, link: LinkRequest, *, reason: str = "") -> Outcome:
    """Turn down a proposed link, or take back a confirmed one."""
    with review_transaction(reviewer, reason) as review:
        target = review.change.get(link.target)

        def decide(source: Memory) -> None:
            if link_between(source, link.relation, target) is None:
                raise NotFound(
                    f"Nobody has said that {source.id} {link.relation.label} {target.id}.", "See `muniment links list`."
                )
            if link.relation is Relation.SUPERSEDES and source.id in target.successors:
                raise Refused(f"{source.id} has already replaced {target.id}.", "Undo that decision instead.")
            review.link(source, link.relation, target.id, confirmed=False)

        return review.each([link.source], decide)
