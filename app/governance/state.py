"""The fold works out what a set of events says of each memory.

Invariants:
- The result is a function of the set: neither the order of delivery nor any clock picks a winner.
- A decision names those it replaces. Where several remain and disagree, the memory is disputed.
- A memory's state depends only on the events that name it and those that `locality` adds, so it can be refolded alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from muniment.app.governance import cooling, delegation, staleness, two_person
from muniment.app.governance.authority import Roster
from muniment.app.governance.lineage import raise_boundaries
from muniment.app.governance.succession import follow_succession
from muniment.app.ledger.events import body_of, facts_of
from muniment.models.instants import DAWN, FOREVER, Instant
from muniment.models.ledger.events import Event, EventType, Lane
from muniment.models.ledger.facts import Decided, Linked, Proposed, Reason
from muniment.models.memories.claim import Claim, Repeat
from muniment.models.memories.memory import Link, Memory, Ruling
from muniment.models.vocabulary import Disposition, PromotionState, Relation, Standing

_STANDINGS = {
    Disposition.PROMOTE: Standing.CONFIRMED,
    Disposition.REJECT: Standing.REJECTED,
    Disposition.MERGE: Standing.MERGED,
    Disposition.ESCALATE: Standing.ESCALATED,
    Disposition.DEFER: Standing.DEFERRED,
    Disposition.RETIRE: Standing.RETIRED,
    Disposition.RETRACT: Standing.RETRACTED,
}
_LEFT_OPEN = frozenset({Disposition.ESCALATE, Disposition.DEFER})
_LINK_TYPES = frozenset({EventType.LINK_PROPOSED, EventType.LINK_DECIDED})
_CITABLE = frozenset({EventType.RULE_SET, EventType.RULE_APPLIED, EventType.POLICY_SET})

Cited = Mapping[str, Sequence[Event]]
F = TypeVar("F", Decided, Linked)


def memories_named(event: Event) -> list[str]:
    return [subject for subject in event.header.subjects if subject.startswith("m-")]


def fold(events: Iterable[Event], roster: Roster) -> dict[str, Memory]:
    """Return every memory proposed among the events. They must include all the events of its lineage."""
    about: dict[str, list[Event]] = defaultdict(list)
    cited: dict[str, list[Event]] = defaultdict(list)
    ties = []
    for event in sorted(
        {event.id: event for event in roster.within_scopes(events)}.values(), key=lambda event: event.order
    ):
        for memory_id in memories_named(event):
            about[memory_id].append(event)
        for subject in event.header.subjects if event.type in _CITABLE else ():
            cited[subject].append(event)
        if event.merges or event.decides_succession:
            ties.append(event)
    memories = (_memory(memory_id, its, cited, roster) for memory_id, its in about.items())
    approved = two_person.hold_back({each.id: each for each in memories if each is not None}, roster)
    return raise_boundaries(follow_succession(approved), ties)


def _memory(memory_id: str, events: list[Event], cited: Cited, roster: Roster) -> Memory | None:
    found = _proposal(memory_id, events, roster)
    if found is None:
        return None
    proposal, facts = found
    counted = [event for event in events if roster.permits(event, facts.scope)]
    withdrawn = {str(event.header.facts.get("event")) for event in counted if event.type == EventType.EVENT_WITHDRAWN}
    of_type: dict[str, list[Event]] = defaultdict(list)
    for event in counted:
        if event.id not in withdrawn and event.subject == memory_id:
            of_type[event.type].append(event)

    decisions = [pair for pair in _read(of_type[EventType.MEMORY_DECIDED], Decided) if pair[1].version == proposal.id]
    rulings = _rulings(decisions, roster)
    erased = bool(of_type[EventType.MEMORY_ERASED])
    claim = None if erased else _claim(proposal)
    repeats = [body_of(event, Repeat) for event in of_type[EventType.MEMORY_REPEATED]]
    witnesses = {repeat.author for repeat in repeats if repeat and not repeat.echo and not erased}
    witnesses.discard(claim.author if claim else "")
    links = _links([event for event in events if event.type in _LINK_TYPES], events, roster)
    if proposal.id in withdrawn:
        undecided = Standing.WITHDRAWN
    elif facts.derived and not of_type[EventType.MEMORY_PUT_FORWARD]:
        undecided = Standing.DERIVED
    else:
        undecided = Standing.PENDING
    reopened_at = None
    results = [each for each in of_type[EventType.RULE_APPLIED] if two_person.allows_rule(roster, claim, each)]
    if results and not rulings and undecided is Standing.PENDING and not _replaces_another(memory_id, links):
        candidate = delegation.Candidate(proposal, facts, claim, len(witnesses))
        rulings, reopened_at = delegation.result(results, candidate, cited, roster)
    if any(each.header.actor == proposal.header.actor for each in of_type[EventType.MEMORY_TAKEN_BACK]):
        undecided = Standing.WITHDRAWN  # Any decision outranks this, a rule's included.
    standing = _standing(rulings) or undecided
    promoted_at = min((ruling.facts.promoted_at for ruling in rulings if ruling.facts.promoted_at), default=None)
    since, until = _interval(facts, standing, rulings, promoted_at, first=not _replaces_another(memory_id, links))
    memory = Memory(
        id=memory_id,
        event=proposal.id,
        recorded_at=proposal.at,
        tick=proposal.header.clock[1],
        facts=facts,
        claim=claim,
        standing=standing,
        batch=proposal.batch,
        erased=erased,
        rulings=rulings,
        approvers=two_person.approvers(decisions, roster, ruled_out=standing is Standing.RULED_OUT),
        decisions=tuple(event.id for event, _ in decisions),
        links=links,
        dispute="Reviewers decided differently at the same time." if standing is Standing.DISPUTED else "",
        promoted_at=promoted_at,
        since=since,
        until=until,
        must_keep=any(ruling.facts.must_keep for ruling in rulings),
        repeats=len(repeats),
        witnesses=tuple(sorted(witnesses)),
        reopened_at=reopened_at,
        warmed_at=max((event.at for event in of_type[EventType.MEMORY_WARMED]), default=None),
        checked=tuple(sorted({mark for _, decided in decisions for mark in decided.checked})),
    )
    if coolings := of_type[EventType.MEMORY_COOLED]:
        memory = memory.but(cooled_at=cooling.cooled_at(memory, coolings, cited.get(cooling.POLICY, ()), roster))
    check_from = staleness.check_from(memory)
    return memory if check_from is None else memory.but(check_from=check_from)


def _replaces_another(memory_id: str, links: Iterable[Link]) -> bool:
    return any(link.source == memory_id and link.relation is Relation.SUPERSEDES and link.confirmed for link in links)


def _proposal(memory_id: str, events: list[Event], roster: Roster) -> tuple[Event, Proposed] | None:
    """Should two proposals claim one id, the one decided by a reviewer of more of their scopes keeps it."""
    proposals = [
        (event, facts)
        for event in events
        if event.type == EventType.MEMORY_PROPOSED and event.subject == memory_id
        if (facts := facts_of(event, Proposed)) and roster.permits(event)
    ]
    if len(proposals) < 2:
        return next(iter(proposals), None)
    scopes = {facts.scope for _, facts in proposals}

    def backing(proposal: Event, scope: str) -> int:
        decisions = (each for each in events if each.type == EventType.MEMORY_DECIDED and roster.permits(each, scope))
        its = (each for each in decisions if each.header.facts.get("version") == proposal.id)
        return max((sum(roster.permits(each, other) for other in scopes) for each in its), default=0)

    return min(proposals, key=lambda pair: (-backing(pair[0], pair[1].scope), pair[0].id))


def _claim(proposal: Event) -> Claim | None:
    """Only a reviewer's own key can put a person's name to a claim."""
    claim = body_of(proposal, Claim)
    if claim and claim.author.startswith("human:") and proposal.lane != Lane.REVIEWS:
        return claim.but(author="agent:unknown", claimed=claim.claimed.but(author=claim.author))
    return claim


def _read(events: Iterable[Event], model: type[F]) -> list[tuple[Event, F]]:
    return [(event, facts) for event in events if (facts := facts_of(event, model))]


def _latest(decisions: Sequence[tuple[Event, F]]) -> list[tuple[Event, F]]:
    replaced = {earlier for _, facts in decisions for earlier in facts.after}
    return [(event, facts) for event, facts in decisions if event.id not in replaced]


def _rulings(decisions: Sequence[tuple[Event, Decided]], roster: Roster) -> tuple[Ruling, ...]:
    """Leaving a question open does not disagree with a concurrent answer to it."""
    latest = _latest(decisions)
    answers = [pair for pair in latest if pair[1].disposition not in _LEFT_OPEN]
    return tuple(
        Ruling(
            event=event.id,
            by=roster.name_of(event.header.actor),
            at=event.at,
            facts=facts,
            reason=(body_of(event, Reason) or Reason()).reason,
        )
        for event, facts in answers or latest
    )


def _standing(rulings: Sequence[Ruling]) -> Standing | None:
    standings = {_STANDINGS[ruling.facts.disposition] for ruling in rulings}
    if Standing.ESCALATED in standings:
        return Standing.ESCALATED
    if len(standings) > 1:
        return Standing.DISPUTED
    if standings == {Standing.REJECTED} and any(ruling.facts.ruled_out for ruling in rulings):
        return Standing.RULED_OUT
    return next(iter(standings), None)


def _interval(
    facts: Proposed, standing: Standing, rulings: Sequence[Ruling], promoted_at: Instant | None, *, first: bool
) -> tuple[Instant | None, Instant]:
    """Return when it holds, before any successor cuts that short. `first` is false if it has an ancestor."""
    if standing not in (Standing.CONFIRMED, Standing.RETIRED) or promoted_at is None:
        return None, FOREVER
    ends = [FOREVER if facts.valid_to is None else facts.valid_to + 1]
    if standing is Standing.RETIRED:
        ends += [ruling.at for ruling in rulings]
    if facts.valid_from is not None:
        return facts.valid_from, min(ends)
    # What had already ended when it was promoted is history, and would otherwise hold at no time at all.
    return DAWN if first and ends[0] <= promoted_at else promoted_at, min(ends)


def _links(link_events: list[Event], events: list[Event], roster: Roster) -> tuple[Link, ...]:
    """Both ends must see a link alike, so nothing here may depend on which end is being folded."""
    if not link_events:
        return ()
    withdrawn = [
        event.header.facts.get("event")
        for event in events
        if event.type == EventType.EVENT_WITHDRAWN and roster.permits(event)
    ]
    grouped: dict[tuple[Relation, str, str], list[tuple[Event, Linked]]] = defaultdict(list)
    for event, facts in _read(link_events, Linked):
        ends = memories_named(event)
        if len(set(ends)) == len(ends) == 2 and event.id not in withdrawn and roster.permits(event):
            grouped[facts.relation, ends[0], ends[1]].append((event, facts))
    return tuple(_link(*key, grouped[key]) for key in sorted(grouped))


def _link(relation: Relation, source: str, target: str, events: list[tuple[Event, Linked]]) -> Link:
    """Concurrent decisions that disagree put the link back before a reviewer."""
    decisions = [pair for pair in events if pair[0].type == EventType.LINK_DECIDED]
    latest = [facts for _, facts in _latest(decisions)]
    states = {PromotionState.CONFIRMED if facts.confirmed else PromotionState.REJECTED for facts in latest}
    return Link(
        relation=relation,
        source=source,
        target=target,
        state=states.pop() if len(states) == 1 else PromotionState.PROPOSED,
        decisions=tuple(event.id for event, _ in decisions),
        alongside=tuple(sorted({rival for facts in latest for rival in facts.alongside})),
    )
