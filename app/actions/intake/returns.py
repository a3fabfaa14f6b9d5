"""A return brings back what a packet's recipient learned, as proposals that name the packet."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from muniment.app.actions.intake.propose import propose_links, submit
from muniment.app.actions.serving.grants import Access, Caller, access_of, charge
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.lineage import highest
from muniment.app.governance.screening import fingerprint, screen
from muniment.app.ledger.encoding import letters
from muniment.app.ledger.events import facts_of
from muniment.app.packets.contract import breaches, cited_item, require_allowed
from muniment.app.packets.descent import no_such_packet
from muniment.app.store.packets import receipts
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import BadInput, Refused
from muniment.models.fields import MAX_EVIDENCE
from muniment.models.ledger.events import EventType, Lane
from muniment.models.memories.claim import Draft, Receipt
from muniment.models.packets.packet import Issuance, PacketRequest
from muniment.models.packets.returns import Account, Edge, Return, Returned
from muniment.models.scopes import is_personal, overlaps
from muniment.models.vocabulary import Flag

_MENDABLE = (Flag.CITES_UNSERVED, Flag.NO_TRACE)


def submit_return(workspace: Workspace, returned: Return, caller: Caller | None = None) -> tuple[Receipt, ...]:
    """All of it is saved, or none. A file or a paste has no `caller`, and speaks for the agent that it names."""
    with workspace.writing_promptly() as change:
        if caller:
            access_of(change, caller)  # A revoked agent learns nothing, not even whether a packet exists.
        packet_id, issuance = _packet(change, returned.packet_id)
        request = issuance.request
        named = returned.agent.removeprefix("agent:").replace(":", "-")
        caller = caller or Caller.parse({"agent": named or request.recipient})
        access = access_of(change, caller)
        if caller.agent != request.recipient and not _within(access, request):
            raise no_such_packet(returned.packet_id)

        contract = request.return_contract.stricter(access.grant.contract)
        used, unserved = _cited(change, returned.used, issuance)
        faults = breaches(returned, issuance, contract, caller.agent, unserved, change.wall)
        retry = _request_subject(caller, packet_id, returned.request_id)
        earlier = (facts_of(event, Returned) for event in change.ledger.about(retry or ""))
        facts = next(filter(None, earlier), None)
        if facts is None:
            require_allowed(returned, contract)
            _require_someone_to_see(returned, faults)
            drafts = [access.placed(draft.but(packet_id=packet_id), caller.branch) for draft in returned.claims]
            access = _working_from(change, access, issuance, drafts)
            given = _propose(change, access, packet_id, drafts, returned.edges, [*faults])
            # A header holds no free text, so the receipts go into it without their notes.
            facts = Returned(used=used, receipts=tuple(each.but(note="") for each in given), flags=tuple(faults))
            account = Account(author=access.proposer.author, trace=screen(returned.trace)[0][:MAX_EVIDENCE])
            subjects = [packet_id, receipts.RETURNS, retry]
            change.append(EventType.PACKET_RETURNED, subjects, facts, account, lane=Lane.RECEIPTS)
        elif len(facts.receipts) != len(returned.claims) or not all(
            map(partial(_says, change), facts.receipts, returned.claims)
        ):
            raise Refused(
                "That request_id was used for a return with other claims.", "Nothing was saved; give a new one."
            )
        else:
            given = facts.receipts
    reasons = [reason for flag, reason in faults.items() if flag in facts.flags]
    return tuple(receipt.but(note=" ".join([*reasons, receipt.note]).strip()) for receipt in given)


def _packet(view: ReadTransaction, reference: str) -> tuple[str, Issuance]:
    if found := receipts.issuance(view, reference):
        return found
    raise no_such_packet(reference)


def _within(access: Access, request: PacketRequest) -> bool:
    """Say whether the agent could have asked for as much itself."""
    related = (overlaps(own, request.scope) for own in access.proposer.scopes)
    return access.grant.boundary.admits(request.boundary) and any(related)


def _cited(view: ReadTransaction, references: Sequence[str], issuance: Issuance) -> tuple[tuple[str, ...], list[str]]:
    """Return the items that were used, and the references that name none. Only the packet's items are looked at."""
    held = {*issuance.items, *issuance.request.skip}

    def item(reference: str) -> str | None:
        if reference in held:
            return reference
        found = cited_item(reference, held)
        named = None if found else view.find(reference, lambda memory: memory.id in held)
        return named.id if named else found

    items = {reference: item(reference) for reference in references if reference}
    unserved = [screen(reference)[0][:40] for reference, found in items.items() if found is None]
    return tuple(dict.fromkeys(filter(None, items.values()))), unserved


def _request_subject(caller: Caller, packet_id: str, request_id: str) -> str | None:
    return "q-" + letters(f"{caller.agent}\0{packet_id}\0{request_id}".encode(), 20) if request_id else None


def _says(view: ReadTransaction, receipt: Receipt, draft: Draft) -> bool:
    """Say whether a retry's claim is the one that the receipt was given for. An erased one cannot tell."""
    claim = view.get(receipt.id).claim
    return claim is None or fingerprint(claim.content) == fingerprint(screen(draft.content)[0])


def _require_someone_to_see(returned: Return, faults: dict[Flag, str]) -> None:
    """A flag reaches the reviewer on a claim. With no claim to carry it, the sender is told instead."""
    if not returned.claims and (reasons := [faults[flag] for flag in _MENDABLE if flag in faults]):
        raise Refused(" ".join(reasons), "Nothing was saved; correct the return and send it again.")


def _working_from(view: ReadTransaction, access: Access, issuance: Issuance, drafts: Sequence[Draft]) -> Access:
    """Give claims the packet's scope and the highest boundary that it carried, whatever they cite, as defaults."""
    carried = view.memories([*issuance.items, *issuance.request.skip] if drafts else [])
    boundary = highest(each.facts.boundary for each in carried)
    if is_personal(issuance.request.scope):  # An empty packet carries no boundary, but its answer is as personal.
        boundary = highest([boundary, issuance.request.boundary])
    unplaced = any("scope" not in draft.model_fields_set for draft in drafts)
    scope = access.within_grant(issuance.request.scope) if unplaced else access.scope
    return replace(access, proposer=replace(access.proposer, scope=scope, packet_boundary=boundary))


def _propose(
    change: WriteTransaction,
    access: Access,
    packet_id: str,
    drafts: list[Draft],
    edges: Sequence[Edge],
    flags: list[Flag],
) -> tuple[Receipt, ...]:
    """An edge from a claim to a memory goes through the gate with that claim; the others follow the claims."""
    if drafts or edges:
        charge(change, access, len(drafts) + len(edges))
    later = []
    for edge in edges:
        source, target = _claim_index(edge.source, len(drafts)), _claim_index(edge.to, len(drafts))
        if source is not None and target is None:
            drafts[source] = drafts[source].but(references=(*drafts[source].references, edge.as_reference()))
        else:
            later.append((edge, source, target))
    given = tuple(submit(change, draft, access.proposer, flags=flags, also_about=[packet_id]) for draft in drafts)

    def end(reference: str, index: int | None) -> str:
        return change.get(reference, access.proposer.may_know_of).id if index is None else given[index].id

    for edge, source, target in later:
        ends = end(edge.source, source), end(edge.to, target)
        if ends[0] == ends[1]:
            raise BadInput(f"Both ends of an edge name {ends[0]}.", "Nothing was saved; join two different memories.")
        propose_links(change, ends[0], [(edge.type, ends[1])], [packet_id])
    return given


def _claim_index(reference: str, claims: int) -> int | None:
    """Return the position of the claim that an edge's end names, or None if it names a memory."""
    if not reference and claims == 1:
        return 0
    if reference and not re.fullmatch(r"#[0-9]+", reference):
        return None
    if not 1 <= int(reference[1:] or 0) <= claims:
        raise BadInput(
            f"An end of an edge is {reference or 'missing'}, and the return has {claims} claims.",
            "Give each end as a memory's id, or as #1 for the first claim.",
        )
    return int(reference[1:]) - 1
