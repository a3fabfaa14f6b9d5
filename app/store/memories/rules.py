"""These queries read the delegated rules that reviewers have signed."""

from collections.abc import Sequence

from muniment.app.governance import delegation
from muniment.app.ledger.events import body_of, facts_of
from muniment.app.store.packets.verified_reader import check_once
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput, NotFound
from muniment.models.ledger.events import Event
from muniment.models.memories.memory import Memory
from muniment.models.review.delegation import Applied, Rule, RuleDraft, RuleMode


def rules_in(view: ReadTransaction) -> list[Rule]:
    """Return the oldest first, with how much of each quota is spent."""
    return [rule.but(used=_used(view, rule)) for rule in _signed(view)]


def may_skip_review(view: ReadTransaction, agent: str, device: str) -> bool:
    """Say whether a rule could promote what this agent proposes here, with no person reading it."""
    return any(rule.applies(device, view.now) and rule.draft.agent in (None, agent) for rule in _signed(view))


def find_rule(view: ReadTransaction, reference: str) -> Rule:
    """Find a rule by its id, a unique prefix of its id, or its name."""
    wanted = reference.strip().casefold()
    prefix = "r-" + wanted.removeprefix("r-")
    every = rules_in(view) if prefix != "r-" else []
    found = [rule for rule in every if rule.draft.name.casefold() == wanted]
    found = found or [rule for rule in every if rule.id.startswith(prefix)]
    if len(found) > 1:
        raise BadInput(f"More than one rule matches {reference[:80]!r}.", "Give its whole id.")
    if not found:
        raise NotFound(f"No rule is named {reference[:80]!r}.", "Take its id from `muniment rules list`.")
    return found[0]


def results_of(view: ReadTransaction, rule_id: str) -> list[Memory]:
    events = view.ledger.about(delegation.results_subject(rule_id))
    return view.memories(dict.fromkeys(event.subject for event in events))


def _signed(view: ReadTransaction) -> list[Rule]:
    events = [check_once(event) for event in view.ledger.about(delegation.RULES)]
    ids = dict.fromkeys(event.subject for event in events)
    return [rule for rule_id in ids if (rule := _rule(view, rule_id, events))]


def _used(view: ReadTransaction, rule: Rule) -> int:
    results = view.ledger.about(delegation.results_subject(rule.id))
    slots = [each.slot for event in results if view.roster.permits(event) and (each := facts_of(event, Applied))]
    return max((slot + 1 for slot in slots if slot < rule.terms.quota), default=0)


def _rule(view: ReadTransaction, rule_id: str, events: Sequence[Event]) -> Rule | None:
    settings = delegation.settings_of(rule_id, events, view.roster)
    if not settings:
        return None
    signed, facts = max(settings, key=lambda pair: (pair[1].mode is RuleMode.LIVE, -pair[1].mode.rank, pair[0].id))
    draft = body_of(signed, RuleDraft)
    if draft is None:
        return None
    return Rule(
        id=rule_id,
        mode=max((each.mode for _, each in settings), key=lambda mode: mode.rank),
        draft=draft,
        terms=facts.terms,
        warrant=signed.id if facts.mode is RuleMode.LIVE else None,
        signed_by=view.roster.name_of(signed.header.actor),
        signed_at=signed.at,
    )
