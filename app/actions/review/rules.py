"""These actions sign a rule, turn it on, end it and revoke it."""

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, ReviewTransaction, review_transaction
from muniment.app.governance import delegation
from muniment.app.governance.screening import screen
from muniment.app.store.memories.rules import find_rule, results_of
from muniment.models.errors import BadInput, Refused
from muniment.models.fields import MAX_NAME
from muniment.models.instants import DAY
from muniment.models.ledger.events import EventType
from muniment.models.review.delegation import Rule, RuleDraft, RuleMode, RuleSet, Terms

_USUAL_TERM = 30 * DAY
_LONGEST_TERM = 367 * DAY
_WRITE_ANOTHER = "Write a new rule."


def write_rule(reviewer: Reviewer, draft: RuleDraft) -> Rule:
    """It starts in shadow mode, where it promotes nothing."""
    with review_transaction(reviewer) as review:
        change = review.change
        until = change.now + _USUAL_TERM if draft.until is None else draft.until
        if not change.now < until <= change.now + _LONGEST_TERM:
            raise BadInput("A rule's end date must lie within the coming year.", "Choose another date.")
        draft = draft.but(name=screen(draft.name)[0][:MAX_NAME], until=until)
        rule_id = change.new_id("r")
        terms = delegation.terms_of(draft, change.writer.workspace, change.writer.device.key, until)
        _set(review, rule_id, RuleMode.SHADOW, terms, draft)
        return find_rule(change, rule_id)


def turn_on(reviewer: Reviewer, reference: str) -> Rule:
    """From now on this device applies it."""
    with review_transaction(reviewer) as review:
        change = review.change
        rule = find_rule(change, reference)
        if rule.mode.rank > RuleMode.LIVE.rank:
            raise Refused(f"Rule {rule.id} is {rule.mode}, and cannot be turned on.", _WRITE_ANOTHER)
        if change.now > rule.terms.until:
            raise Refused(f"Rule {rule.id} is past its end date.", _WRITE_ANOTHER)
        if rule.mode is RuleMode.SHADOW:
            _set(review, rule.id, RuleMode.LIVE, rule.terms.but(device=change.writer.device.key), rule.draft)
        return find_rule(change, rule.id)


def end_rule(reviewer: Reviewer, reference: str, *, reason: str = "") -> Rule:
    """It promotes nothing more. What it promoted stays in force."""
    with review_transaction(reviewer, reason) as review:
        rule = find_rule(review.change, reference)
        if rule.mode.rank < RuleMode.ENDED.rank:
            _set(review, rule.id, RuleMode.ENDED, rule.terms.but(quota=rule.used))
        return find_rule(review.change, rule.id)


def revoke_rule(reviewer: Reviewer, reference: str, *, reason: str = "") -> Outcome:
    """`changed` holds its results, which are proposals again. Those that a person has since decided stay decided."""
    with review_transaction(reviewer, reason) as review:
        rule = find_rule(review.change, reference)
        reopened = tuple(each.id for each in results_of(review.change, rule.id) if each.rule == rule.id)
        if rule.mode is not RuleMode.REVOKED:
            _set(review, rule.id, RuleMode.REVOKED, rule.terms)
        return Outcome(changed=reopened)


def _set(review: ReviewTransaction, rule_id: str, mode: RuleMode, terms: Terms, draft: RuleDraft | None = None) -> None:
    event = review.sign(EventType.RULE_SET, [rule_id, delegation.RULES], RuleSet(mode=mode, terms=terms), draft)
    if not review.change.roster.permits(event, terms.scope):
        raise Refused("That rule reaches beyond the scopes that you review.", "Keep to one of yours, or ask the owner.")
