"""These actions read the delegated rules, try one against the past, and apply the live ones."""

from collections import Counter
from collections.abc import Sequence

from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.inbox.queues import inbox_items
from muniment.app.actions.serving.grants import grant_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance import delegation, policy, two_person
from muniment.app.governance.sensitive import sensitive_subject
from muniment.app.governance.statement import commit_claim, statement_salt
from muniment.app.governance.succession import accepted
from muniment.app.store.memories import lookups
from muniment.app.store.memories.rules import find_rule, results_of, rules_in
from muniment.app.store.packets.verified_reader import check_once
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.ledger.events import Event, EventType
from muniment.models.memories.memory import TURNED_DOWN, UNDECIDED, Memory
from muniment.models.progress import in_batches
from muniment.models.review.delegation import Applied, Precedent, Rule, RuleDraft, Terms, Trial
from muniment.models.review.inbox import Likeness
from muniment.models.vocabulary import Standing

_BATCH = 200


def rules(workspace: Workspace) -> list[Rule]:
    """Return the rules newest first, each with what became of its results."""
    with workspace.reading() as view:
        return [_tallied(view, rule) for rule in reversed(rules_in(view))]


def rule_named(workspace: Workspace, reference: str) -> Rule:
    with workspace.reading() as view:
        return _tallied(view, find_rule(view, reference))


def trial(workspace: Workspace, draft: RuleDraft) -> Trial:
    """Say what the rule would have promoted of all that people have decided, and what it would promote now."""
    terms = delegation.terms_of(draft, workspace.id, workspace.device.key, 0)
    with workspace.reading() as view:
        covered = [each for each in lookups.proposed_by(view, draft.author) if _plainly_covered(view, terms, each)]
        waiting = _waiting(view, draft, terms)
    decided = [each for each in covered if each.standing not in {*UNDECIDED, Standing.WITHDRAWN} and not each.rule]
    disagreed = [_precedent(each, instead) for each in decided if (instead := _done_instead(each))]
    return Trial(
        agreed=len(decided) - len(disagreed),
        disagreed=tuple(disagreed),
        waiting=tuple(_precedent(each, "") for each in _uncontested(workspace, waiting, draft.quota)),
    )


def apply_rules(workspace: Workspace) -> list[str]:
    """Promote what this device's live rules cover, and return the ids."""
    device = workspace.device.key
    with workspace.reading() as view:
        member = view.roster.devices.get(device)
        live = [rule for rule in rules_in(view) if rule.applies(device, view.now)]
        ours = [rule for rule in live if member and member.decides_in(rule.terms.scope)]
        work = [(rule, _waiting(view, rule.draft, rule.terms)) for rule in ours]
    if any(waiting for _, waiting in work):
        analyse(workspace)  # No person will see these, so the search for conflicts must not come after.
    promoted: list[str] = []
    for rule, waiting in work:
        chosen = [each.id for each in _uncontested(workspace, waiting, rule.terms.quota - rule.used)]
        for batch in in_batches(chosen, _BATCH):
            with workspace.writing() as change:
                promoted += _apply(change, rule.id, batch)
    return promoted


def _tallied(view: ReadTransaction, rule: Rule) -> Rule:
    results = results_of(view, rule.id)
    decided = Counter(
        bool(_done_instead(each)) for each in results if each.decisions and each.standing not in UNDECIDED
    )
    standing = [each for each in results if each.rule == rule.id and each.in_force(view.now)]
    return rule.but(
        in_force=tuple(each.id for each in standing),
        to_check=tuple(each.id for each in standing if each.rulings[-1].sampled),
        upheld=decided[False],
        overturned=decided[True],
    )


def _plainly_covered(view: ReadTransaction, terms: Terms, memory: Memory) -> bool:
    """A proposal with links or an object id says something about other memories, which only a person may confirm."""
    claim = memory.claim
    if claim is None or claim.object_id or claim.unresolved or any(memory.outgoing()):
        return False
    if not two_person.allows_rule(view.roster, claim) or sensitive_subject(claim.content):
        return False
    return delegation.covers(terms, view.roster.workspace, claim, len(memory.witnesses))


def _waiting(view: ReadTransaction, draft: RuleDraft, terms: Terms) -> list[Memory]:
    pending = lookups.proposed_by(view, draft.author, pending_since=view.now - policy.LAPSE_AFTER)
    covered = [each for each in pending if _proposal_to_promote(view, terms, each)]
    authors = {each.wording.author for each in covered}
    revoked = {author for author in authors if grant_of(view, author.removeprefix("agent:")).revoked}
    return [each for each in covered if each.wording.author not in revoked]


def _proposal_to_promote(view: ReadTransaction, terms: Terms, memory: Memory) -> Event | None:
    """This is stricter than readers are: a proposal with any history, link or twin is left to a person."""
    untouched = memory.standing is Standing.PENDING and not memory.links and not memory.reopened_at
    if not untouched or not _plainly_covered(view, terms, memory):
        return None
    events = view.ledger.about(memory.id)
    seen_before = any(event.type in (EventType.RULE_APPLIED, EventType.MEMORY_DECIDED) for event in events)
    # The same words may stand elsewhere under a narrower boundary, or have been turned down out of the agent's sight.
    if seen_before or len(view.with_text(memory.wording.content)) > 1:
        return None
    proposal = check_once(next(event for event in events if event.id == memory.event))
    candidate = delegation.Candidate(proposal, memory.facts, memory.claim, len(memory.witnesses))
    return proposal if delegation.admits(terms, view.roster.workspace, candidate) else None


def _uncontested(workspace: Workspace, waiting: Sequence[Memory], limit: int) -> list[Memory]:
    """Return the first few that have no likely conflict or duplicate."""
    chosen: list[Memory] = []
    for batch in in_batches(waiting, _BATCH):
        if len(chosen) >= limit:
            break
        page = {each.id: each for each in batch}
        items = inbox_items(workspace, list(page))
        chosen += [page[item.id] for item in items if all(n.relation is Likeness.RELATED for n in item.neighbours)]
    return chosen[:limit]


def _apply(change: WriteTransaction, rule_id: str, ids: Sequence[str]) -> list[str]:
    """Everything is read again under the write lock, since another process may have got here first."""
    rule = find_rule(change, rule_id)
    if rule.warrant is None or not rule.applies(change.writer.device.key, change.now):
        return []
    ready = [
        (each, event) for each in change.memories(ids) if (event := _proposal_to_promote(change, rule.terms, each))
    ]
    promoted = []
    for slot, (memory, proposal) in zip(range(rule.used, rule.terms.quota), ready, strict=False):
        statement = commit_claim(memory.wording, statement_salt(proposal.body))
        applied = Applied(rule=rule.id, warrant=rule.warrant, slot=slot, version=proposal.id, statement=statement)
        change.append(EventType.RULE_APPLIED, delegation.subjects_of(memory.id, applied), applied)
        promoted.append(memory.id)
    return promoted


def _done_instead(memory: Memory) -> str:
    """Say what a person did, if that was anything but to promote it as it stood."""
    if memory.standing in TURNED_DOWN or memory.standing is Standing.MERGED:
        return memory.standing.label
    if not accepted(memory):
        return "edited or replaced"
    return "made must-keep" if memory.must_keep else ""


def _precedent(memory: Memory, instead: str) -> Precedent:
    return Precedent(id=memory.id, content=memory.wording.content, instead=instead)
