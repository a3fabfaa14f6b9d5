"""Attending to an agent: its packets and its proposals, under its grant. MCP, hooks and the Python API share these."""

from muniment.app.actions.grants import Caller, access_of, charge
from muniment.app.actions.packets import Issued, issue
from muniment.app.actions.propose import submit
from muniment.app.actions.workspace import Workspace
from muniment.models.claim import Draft, Receipt
from muniment.models.packet import PacketRequest

_TRUNKS = ("main", "master", "trunk")


def granted_request(workspace: Workspace, caller: Caller, asked: PacketRequest) -> PacketRequest:
    """A boundary or budget that was not asked for is the grant's own."""
    with workspace.reading() as view:
        access = access_of(view, caller)
    own = {
        "boundary": access.grant.boundary,
        "budget": access.grant.budget or asked.budget,
        "branch": "" if caller.branch in _TRUNKS else caller.branch,
    }
    unasked = {name: value for name, value in own.items() if name not in asked.model_fields_set}
    return access.limited(asked.but(recipient=caller.agent, **unasked))


def packet_for(workspace: Workspace, caller: Caller, asked: PacketRequest) -> Issued:
    return issue(workspace, granted_request(workspace, caller, asked))


def propose_for(workspace: Workspace, caller: Caller, draft: Draft, request_id: str | None = None) -> Receipt:
    with workspace.writing() as change:
        access = access_of(change, caller)
        before = change.ledger.clock()
        receipt = submit(change, access.placed(draft, caller.branch), access.proposer, request_id=request_id)
        if change.ledger.clock() != before:  # A retry writes nothing, and costs nothing.
            charge(change, access)
        return receipt
