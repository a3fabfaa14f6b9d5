"""These rules say whether a device's promotion under a rule counts. Every reader asks this again.

Invariants:
- A result counts only under a warrant that a reviewer with authority over the memory signed, and nobody revoked.
- A quota is a row of numbered slots. A slot taken twice counts for nobody, so no more results count than it allows.
- A result carries no must-keep and confirms no link, and any decision by a person replaces it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from muniment.app.governance import policy
from muniment.app.governance.authority import Roster
from muniment.app.governance.quoting import is_verbatim
from muniment.app.governance.statement import commit_record
from muniment.app.ledger.encoding import letters, opaque, opaque_scope
from muniment.app.ledger.events import facts_of
from muniment.models.instants import Instant
from muniment.models.ledger.events import Event, EventType, Lane
from muniment.models.ledger.facts import Decided, Proposed
from muniment.models.memories.claim import Claim
from muniment.models.memories.memory import Ruling
from muniment.models.record import Record
from muniment.models.review.delegation import Applied, RuleDraft, RuleMode, RuleSet, Terms
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Boundary, BranchStatus, Disposition, Kind, Level, Trust

RULES = "rules"
"""This is a subject of every event that sets a rule."""
SLOT_PREFIX = "s-"

# Public is wider than the default, and a private body does not reach the members who must re-check it.
_BOUNDARIES = (Boundary.INTERNAL, Boundary.CONFIDENTIAL)
_ONE_IN = 10


class Candidate(NamedTuple):
    """This is a proposal, as far as a rule's terms look at it."""

    proposal: Event
    facts: Proposed
    claim: Claim | None
    witnesses: int


class Result(NamedTuple):
    rulings: tuple[Ruling, ...] = ()
    reopened_at: Instant | None = None


def results_subject(rule_id: str) -> str:
    return f"results-{rule_id}"


def subjects_of(memory_id: str, applied: Applied) -> tuple[str, str, str]:
    slot = SLOT_PREFIX + letters(f"{applied.warrant} {applied.slot}".encode(), 16)
    return memory_id, results_subject(applied.rule), slot


def terms_of(draft: RuleDraft, workspace: str, device: str, until: Instant) -> Terms:
    return Terms(
        device=device,
        author=draft.author and opaque(workspace, draft.author),
        witnesses=draft.witnesses,
        scope=opaque_scope(workspace, draft.scope),
        kinds=draft.kinds,
        stakes=draft.stakes,
        quota=draft.quota,
        until=until,
        own_words=draft.own_words,
    )


def covers(terms: Terms, workspace: str, said: Claim | Record, witnesses: int) -> bool:
    """Who said it decides. What it says of itself can only take it out of the rule."""
    origin = said.provenance if isinstance(said, Record) else said
    return (
        (terms.author is not None or terms.witnesses > 0 or terms.own_words)
        and (not terms.own_words or is_verbatim(said))
        and origin.author.startswith("agent:")
        and terms.author in (None, opaque(workspace, origin.author))
        and witnesses >= terms.witnesses
        and encloses(terms.scope, opaque_scope(workspace, said.scope))
        and said.kind in terms.kinds
        and said.kind is not Kind.CAUTION
        and said.stakes.rank <= min(terms.stakes.rank, Level.MEDIUM.rank)
        and said.boundary in _BOUNDARIES
        and said.branch_status is BranchStatus.CANONICAL
        and origin.trust not in (Trust.EXTERNAL, Trust.CLIENT_PROVIDED)
        and not said.flags
    )


def admits(terms: Terms, workspace: str, candidate: Candidate) -> bool:
    """Where the body is gone only the header can be checked, and there is no text to serve."""
    proposal, facts, claim, witnesses = candidate
    header_fits = encloses(terms.scope, facts.scope) and facts.boundary in _BOUNDARIES and facts.branch is None
    if proposal.header.actor != terms.device or not header_fits:
        return False
    if claim is None:
        return proposal.body is None
    as_declared = (facts.scope, facts.boundary) == (opaque_scope(workspace, claim.scope), claim.boundary)
    # With an object id of its own choosing, it could pass for the newest version of a person's memory.
    return as_declared and not claim.object_id and covers(terms, workspace, claim, witnesses)


def result(
    results: Sequence[Event], candidate: Candidate, cited: Mapping[str, Sequence[Event]], roster: Roster
) -> Result:
    """Return what rules made of one undecided proposal. `cited` holds the events of rules and slots, by subject."""
    reopened_at = None
    scope = candidate.facts.scope
    for event in results:
        applied = facts_of(event, Applied)
        if applied is None or applied.version != candidate.proposal.id:
            continue
        settings = settings_of(applied.rule, cited.get(applied.rule, ()), roster, scope)
        warrant = _warrant(event, applied, settings)
        if warrant is None or not admits(warrant[1].terms, roster.workspace, candidate):
            continue
        rivals = [
            other
            for other in cited.get(event.header.subjects[-1], ())
            if other.header.actor == event.header.actor and other.subject != event.subject and roster.permits(other)
        ]
        if voiding := rivals + _withdrawals(applied, settings):
            reopened_at = max(each.at for each in voiding)
        else:
            return Result((_ruling(event, applied, warrant[0], candidate.claim, roster),))
    return Result(reopened_at=reopened_at)


def approver(item: Record, salt: bytes, events: Sequence[Event], roster: Roster) -> str | None:
    """Tell a verifier the rule under which these checked events promote exactly this item, if they do."""
    scope = opaque_scope(roster.workspace, item.scope)
    for event in events:
        applied = facts_of(event, Applied) if event.type == EventType.RULE_APPLIED else None
        if applied is None or not roster.permits(event, scope) or event.subject != item.id:
            continue
        warrant = _warrant(event, applied, settings_of(applied.rule, events, roster, scope))
        labelled = item.rule == applied.rule and not item.must_keep and applied.statement == commit_record(item, salt)
        if warrant and labelled and covers(warrant[1].terms, roster.workspace, item, item.repeats):
            return _name(applied, warrant[0], roster)
    return None


def settings_of(
    rule_id: str, events: Sequence[Event], roster: Roster, scope: str | None = None
) -> list[tuple[Event, RuleSet]]:
    """Return the events by which reviewers set this rule."""
    return [
        (event, facts)
        for event in events
        if event.type == EventType.RULE_SET and event.lane == Lane.REVIEWS and roster.permits(event, scope)
        if event.subject == rule_id and (facts := facts_of(event, RuleSet))
    ]


def _warrant(event: Event, applied: Applied, settings: Sequence[tuple[Event, RuleSet]]) -> tuple[Event, RuleSet] | None:
    """Return the live setting that the result cites, if that rule's device signed it in time and within quota."""
    for warrant, facts in settings:
        if warrant.id == applied.warrant and facts.mode is RuleMode.LIVE:
            terms = facts.terms
            findable = event.header.subjects == subjects_of(event.subject, applied)
            within = warrant.at <= event.at <= terms.until and 0 <= applied.slot < terms.quota
            return (warrant, facts) if findable and within and event.header.actor == terms.device else None
    return None


def _withdrawals(applied: Applied, settings: Sequence[tuple[Event, RuleSet]]) -> list[Event]:
    """Ending a rule lowers its quota to the slots already taken, which no backdated result can get past."""
    return [
        event
        for event, facts in settings
        if facts.mode is RuleMode.REVOKED or (facts.mode is RuleMode.ENDED and applied.slot >= facts.terms.quota)
    ]


def _ruling(event: Event, applied: Applied, warrant: Event, claim: Claim | None, roster: Roster) -> Ruling:
    facts = Decided(
        disposition=Disposition.PROMOTE,
        version=applied.version,
        statement=applied.statement,
        promoted_at=event.at,
        review_by=policy.review_date(claim, event.at) if claim else None,
    )
    return Ruling(
        event=event.id,
        by=_name(applied, warrant, roster),
        at=event.at,
        facts=facts,
        rule=applied.rule,
        warrant=warrant.id,
        sampled=applied.slot == 0 or int(event.id[:8], 16) % _ONE_IN == 0,
    )


def _name(applied: Applied, warrant: Event, roster: Roster) -> str:
    return f"rule {applied.rule}, signed by {roster.name_of(warrant.header.actor)}"
