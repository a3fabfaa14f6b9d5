"""Proposing: the only way in, for every door."""

from collections.abc import Collection, Sequence

from muniment.app.actions.serving.grants import Caller, access_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance import gate
from muniment.app.governance.gate import Proposer
from muniment.app.governance.records import object_id, version
from muniment.app.governance.screening import fingerprint, screen
from muniment.app.ledger.encoding import letters
from muniment.app.ledger.signatures import Signer
from muniment.app.store.packets.receipts import served
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.fields import ActorName
from muniment.models.ledger.events import Event, EventType
from muniment.models.ledger.facts import Linked
from muniment.models.memories.claim import Claim, Draft, Intake, Receipt, Repeat
from muniment.models.memories.memory import Memory
from muniment.models.value import Value
from muniment.models.vocabulary import Flag, Relation, Standing

Links = Sequence[tuple[Relation, str]]

_REUSED = "This text was not saved: its request id was used before, and this is that receipt. Send it with a new one."


class _Agent(Value):
    agent: ActorName


def as_agent(name: str, run: str = "") -> Proposer:
    """An agent that the user speaks for at their own command line, and so one with no limits on what it sees."""
    return Proposer(author="agent:" + _Agent.parse({"agent": name.replace(":", "-")}).agent, run=run)


def propose(workspace: Workspace, draft: Draft, by: Proposer, request_id: str | None = None) -> Receipt:
    with workspace.writing() as change:
        return submit(change, draft, by, request_id=request_id)


def propose_as(workspace: Workspace, draft: Draft, by: Proposer, request_id: str | None = None) -> Receipt:
    """For an agent that the user names. Its grant does not bind them, but a revoked name gets nothing."""
    with workspace.writing() as change:
        access_of(change, Caller(agent=by.name))
        return submit(change, draft, by, request_id=request_id)


def submit(
    change: WriteTransaction,
    draft: Draft,
    by: Proposer,
    *,
    request_id: str | None = None,
    flags: Collection[Flag] = (),
    also_about: Sequence[str] = (),
) -> Receipt:
    """Put one draft through the gate. `also_about` names further subjects, such as the packet it answers."""
    request = "q-" + letters(f"{by.author}\0{request_id}".encode(), 20) if request_id else None
    if request and (earlier := change.ledger.about(request)):
        return _receipt_again(change, earlier[0], draft)
    links = [(each.type, change.get(each.to, by.may_know_of).id) for each in draft.references]
    replaced = change.memories(target for relation, target in links if relation is Relation.SUPERSEDES)
    draft = gate.in_place_of(draft, replaced)
    claim = gate.to_claim(draft.but(references=()), by, [*flags, *gate.reach_flags(draft, replaced)])
    if repeat := gate.repeated(claim, links, change.with_text(claim.content), by, change.now):
        known, state = repeat
        told = Repeat(author=by.author, echo=state is not Intake.ALREADY_PENDING or _was_served(change, known, by))
        change.append(EventType.MEMORY_REPEATED, [known.id, request, *also_about], body=told)
        if known.standing is Standing.DERIVED and not draft.derived:
            change.append(EventType.MEMORY_PUT_FORWARD, [known.id])
        return Receipt(id=known.id, state=state)
    if len(replaced) == 1 and not claim.object_id:
        claim = next_version(change, claim, replaced[0])
    event = record(change, claim, [request, *also_about], derived=draft.derived)
    propose_links(change, event.subject, links, also_about)
    return Receipt(id=event.subject, state=Intake.PROPOSED, flags=claim.flags)


def record(
    change: WriteTransaction,
    claim: Claim,
    also_about: Sequence[str | None] = (),
    *,
    derived: bool = False,
    reviewer: Signer | None = None,
) -> Event:
    """Write a claim that has passed the gate. The event's subject is the new memory's id."""
    facts = gate.header_facts(change.writer.workspace, claim, derived=derived)
    return change.append(EventType.MEMORY_PROPOSED, [change.new_id("m"), *also_about], facts, claim, reviewer=reviewer)


def propose_links(change: WriteTransaction, source: str, links: Links, also_about: Sequence[str] = ()) -> None:
    for relation, target in dict.fromkeys(links):
        change.append(EventType.LINK_PROPOSED, [source, target, *also_about], Linked(relation=relation))


def next_version(change: WriteTransaction, claim: Claim, of: Memory) -> Claim:
    labels = [version(each).removeprefix("v") for each in change.versions(object_id(of))]
    number = max([len(labels), *(int(label) for label in labels if label.isdecimal())]) + 1
    return claim.but(object_id=object_id(of), version=f"v{number}")


def _was_served(change: WriteTransaction, known: Memory, by: Proposer) -> bool:
    return bool(known.rulings and served(change, memory_id=known.id, recipient=by.name, limit=1))


def _receipt_again(change: WriteTransaction, first: Event, draft: Draft) -> Receipt:
    memory = change.get(first.subject)
    other_text = memory.claim and fingerprint(memory.claim.content) != fingerprint(screen(draft.content)[0])
    note = _REUSED if other_text else ""
    if first.type == EventType.MEMORY_PROPOSED:
        return Receipt(id=memory.id, state=Intake.PROPOSED, flags=memory.claim.flags if memory.claim else (), note=note)
    return Receipt(id=memory.id, state=gate.repeat_state(memory, change.now) or Intake.ALREADY_KNOWN, note=note)
