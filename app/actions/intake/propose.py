"""This is the one way in. Every door hands its draft to `submit`, whose steps are:

1. A retry of an earlier request gets that request's receipt.
2. The ids that the draft names are resolved, among the memories that its proposer may know of. If it only adds links
   to its proposer's own waiting proposal, it takes that one's place.
3. Its text is screened, and the reach that it did not name is filled in (`governance/gate.py`).
4. An exact repeat is counted and goes no further (`governance/repeats.py`).
5. The claim and its links are recorded, with credit to the person if it quotes what they typed.

An import takes the same steps through the same functions, a whole file at a time (`actions/importing/plan.py`).
"""

from collections.abc import Collection, Sequence

from muniment.app.actions.intake.absolute_paths import with_rooted_paths
from muniment.app.actions.intake.advice import with_advice
from muniment.app.actions.intake.amending import amended, completed_from, take_back
from muniment.app.actions.intake.hearing import credited
from muniment.app.actions.serving.grants import Caller, access_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance import gate, repeats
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
from muniment.models.memories.memory import LIVE, Memory
from muniment.models.value import Value
from muniment.models.vocabulary import Flag, Relation, Standing

Links = Sequence[tuple[Relation, str]]

MOST_REPEATS = 100

_REUSED = "This text was not saved: its request id was used before, and this is that receipt. Send it with a new one."


class _Agent(Value):
    agent: ActorName


def as_agent(name: str, run: str = "") -> Proposer:
    """Describe an agent that the user speaks for at their own command line. It may see everything."""
    return Proposer(author="agent:" + _Agent.parse({"agent": name.replace(":", "-")}).agent, run=run)


def propose(workspace: Workspace, draft: Draft, by: Proposer, request_id: str | None = None) -> Receipt:
    with workspace.writing_promptly() as change:
        return submit(change, draft, by, request_id=request_id)


def propose_as(workspace: Workspace, draft: Draft, by: Proposer, request_id: str | None = None) -> Receipt:
    """Propose for an agent that the user names. Its grant does not bind them, but a revoked name gets nothing."""
    with workspace.writing_promptly() as change:
        access_of(change, Caller(agent=by.name))
        receipt = submit(change, draft, by, request_id=request_id)
    return with_advice(workspace, Caller(agent=by.name), receipt)


def submit(
    change: WriteTransaction,
    draft: Draft,
    by: Proposer,
    *,
    request_id: str | None = None,
    flags: Collection[Flag] = (),
    also_about: Sequence[str] = (),
    reviewer: Signer | None = None,
    retires: bool = False,
) -> Receipt:
    """Put one draft through the gate.

    `also_about` names further subjects, such as the packet that it answers. A person's own words need `reviewer`.
    With `retires`, the draft only asks that what it supersedes be retired.
    """
    request = "q-" + letters(f"{by.author}\0{request_id}".encode(), 20) if request_id else None
    if request and (earlier := change.ledger.about(request)):
        return _receipt_again(change, earlier[0], draft)

    draft = with_rooted_paths(draft)
    links = [(each.type, change.get(each.to, by.may_know_of).id) for each in draft.references]
    if first := None if retires else amended(change, draft, links, by):
        draft = completed_from(first, draft, by)
        take_back(change, first)
    replaced = change.memories(target for relation, target in links if relation is Relation.SUPERSEDES)
    claim = gate.with_reach(gate.to_claim(draft, by, flags).but(unresolved=()), by, replaced)
    claim = claim.but(retires=True) if retires else claim

    same_text = change.with_text(claim.content)
    repeat = repeats.repeated(claim, links, same_text, by, change.memory, change.now)
    if repeat and _names_another_boundary(draft, repeat.memory):
        replaced, links = [repeat.memory], [*links, (Relation.SUPERSEDES, repeat.memory.id)]
        claim = gate.with_reach(repeats.with_another_boundary(repeat.memory, claim), by, replaced)
        asked_before = (each for each in same_text if each.facts.boundary is claim.boundary)
        repeat = repeats.repeated(claim, links, asked_before, by, change.memory, change.now)
    if repeat:
        if not by.is_person:
            _count_repeat(change, repeat, draft, by, request, also_about)
        return Receipt(id=repeat.memory.id, state=repeat.state, note=" ".join(draft.remarks))

    if len(replaced) == 1 and not (claim.object_id or retires):
        claim = next_version(change, claim, replaced[0])
    event = record(change, credited(change, claim), [request, *also_about], derived=draft.derived, reviewer=reviewer)
    propose_links(change, event.subject, links, also_about)
    note = " ".join([*draft.remarks, *_boundary_remarks(claim, by, replaced)])
    return Receipt(id=event.subject, state=Intake.PROPOSED, flags=claim.flags, note=note)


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


def _count_repeat(
    change: WriteTransaction,
    repeat: repeats.Match,
    draft: Draft,
    by: Proposer,
    request: str | None,
    also_about: Sequence[str],
) -> None:
    """Every reading of a memory folds all of its events, so past a limit only a repeat that tells something is kept."""
    known = repeat.memory
    told = Repeat(author=by.author, echo=repeat.state is not Intake.ALREADY_PENDING or _was_served(change, known, by))
    is_new_witness = not told.echo and by.author not in (known.wording.author, *known.witnesses)
    if known.repeats < MOST_REPEATS or is_new_witness or (also_about and not told.echo):
        change.append(EventType.MEMORY_REPEATED, [known.id, request, *also_about], body=told)
    if known.standing is Standing.DERIVED and not draft.derived:
        change.append(EventType.MEMORY_PUT_FORWARD, [known.id])


def _names_another_boundary(draft: Draft, known: Memory) -> bool:
    named = "boundary" in draft.model_fields_set
    return named and draft.boundary is not known.facts.boundary and known.standing in LIVE


def _boundary_remarks(claim: Claim, by: Proposer, replaced: Sequence[Memory]) -> list[str]:
    before = gate.inherited_boundary(by, replaced)
    if not claim.boundary.admits(before):
        return [f"It lowers the boundary from {before} to {claim.boundary}."]
    lower = [each.facts.boundary for each in replaced if each.facts.boundary is not claim.boundary]
    return [f"Once promoted, it raises the boundary from {lower[0]} to {claim.boundary}."] if lower else []


def _was_served(change: WriteTransaction, known: Memory, by: Proposer) -> bool:
    return bool(known.rulings and served(change, memory_id=known.id, recipient=by.name, limit=1))


def _receipt_again(change: WriteTransaction, first: Event, draft: Draft) -> Receipt:
    memory = change.get(first.subject)
    other_text = memory.claim and fingerprint(memory.claim.content) != fingerprint(screen(draft.content)[0])
    note = _REUSED if other_text else ""
    if first.type == EventType.MEMORY_PROPOSED:
        return Receipt(id=memory.id, state=Intake.PROPOSED, flags=memory.claim.flags if memory.claim else (), note=note)
    state = repeats.repeat_state(memory, change.memory, change.now) if memory.claim else None
    return Receipt(id=memory.id, state=state or Intake.ALREADY_KNOWN, note=note)
