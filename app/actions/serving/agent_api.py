"""These actions serve an agent and take its proposals, under its grant. MCP, hooks and the Python API share them."""

from contextlib import suppress
from pathlib import Path

from muniment.app.actions.intake.advice import with_advice
from muniment.app.actions.intake.propose import submit
from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.packets.issuing import Issued, issue, issue_text
from muniment.app.actions.serving.grants import Access, Caller, access_of, charge
from muniment.app.actions.serving.locating import as_named_by_agent
from muniment.app.actions.workspace import Workspace
from muniment.app.packets.contract import require_allowed
from muniment.app.store.memories.by_scope import scopes_in_use
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import NotFound
from muniment.models.memories.claim import Draft, Receipt
from muniment.models.packets.packet import Manifest, PacketRequest
from muniment.models.packets.returns import Return
from muniment.models.scopes import encloses, enclosing

_TRUNKS = ("main", "master", "trunk")
_UNLINKED = "No packet that you were served has that packet_id, so the proposal is linked to none."


def packet_for(
    workspace: Workspace, caller: Caller, asked: PacketRequest, *, meaning: bool = True, repository: Path | None = None
) -> Issued:
    return issue(workspace, _granted(workspace, caller, asked, repository), meaning=meaning, repository=repository)


def text_for(
    workspace: Workspace, caller: Caller, asked: PacketRequest, *, meaning: bool = True, repository: Path | None = None
) -> tuple[str, Manifest]:
    return issue_text(workspace, _granted(workspace, caller, asked, repository), meaning=meaning, repository=repository)


def propose_for(workspace: Workspace, caller: Caller, draft: Draft, request_id: str | None = None) -> Receipt:
    """Propose, and tell the agent which memories its proposal may repeat or replace."""
    return with_advice(workspace, caller, _propose_or_return(workspace, caller, draft, request_id))


def _propose_or_return(workspace: Workspace, caller: Caller, draft: Draft, request_id: str | None) -> Receipt:
    """One that names a packet is a return of one claim. A mistyped packet id does not cost the user the claim."""
    if not draft.packet_id:
        return _propose(workspace, caller, draft, request_id)
    returned = Return.parse({"packet_id": draft.packet_id, "claims": [draft], "request_id": request_id})
    with suppress(NotFound):
        return submit_return(workspace, returned, caller)[0]
    receipt = _propose(workspace, caller, draft.but(packet_id=""), request_id)
    return receipt.but(note=receipt.note or _UNLINKED)


def submit_under(
    change: WriteTransaction,
    access: Access,
    draft: Draft,
    branch: str,
    *,
    request_id: str | None = None,
    retires: bool = False,
) -> Receipt:
    """Put an agent's draft through the gate, within its grant's scopes, rate and contract."""
    before = change.appended
    receipt = submit(change, access.placed(draft, branch), access.proposer, request_id=request_id, retires=retires)
    if change.appended > before:  # A retry writes nothing, and costs nothing.
        charge(change, access)
        require_allowed(Return(packet_id="", claims=(draft,)), access.grant.contract)
    return receipt


def _granted(workspace: Workspace, caller: Caller, asked: PacketRequest, folder: Path | None) -> PacketRequest:
    if asked.paths:
        asked = asked.but(paths=tuple(as_named_by_agent(each, folder) for each in asked.paths))
    with workspace.reading() as view:
        return within_grant(view, caller, asked)


def within_grant(view: ReadTransaction, caller: Caller, asked: PacketRequest) -> PacketRequest:
    """Cut a request down to the agent's grant. A boundary or budget that was not asked for is the grant's own."""
    access = access_of(view, caller)
    own = {
        "boundary": access.grant.boundary,
        "budget": access.grant.budget or asked.budget,
        "branch": "" if caller.branch in _TRUNKS else caller.branch,
    }
    unasked = {name: value for name, value in own.items() if name not in asked.model_fields_set}
    if not asked.scope and caller.subfolder and encloses(access.scope, caller.subfolder):
        # A session that starts in a folder also gets what is scoped to that folder.
        in_use = set(scopes_in_use(view))
        deepest = (each for each in sorted(enclosing(caller.subfolder), key=len, reverse=True) if each in in_use)
        unasked["scope"] = max(access.scope, next(deepest, ""), key=len)
    return access.limited(asked.but(recipient=caller.agent, **unasked))


def _propose(workspace: Workspace, caller: Caller, draft: Draft, request_id: str | None) -> Receipt:
    with workspace.writing_promptly() as change:
        return submit_under(change, access_of(change, caller), draft, caller.branch, request_id=request_id)
