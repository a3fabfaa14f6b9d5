"""The proposer reads better than our rules do, so its receipt shows it what its proposal may repeat or replace."""

from contextlib import suppress

from muniment.app.actions.packets.listings import record_listing
from muniment.app.actions.serving.grants import Access, Caller, access_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.lineage import highest
from muniment.app.governance.progress_notes import is_progress_note
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import MunimentError
from muniment.models.memories.claim import Intake, Receipt, Similar
from muniment.models.memories.memory import Memory
from muniment.models.packets.packet import PacketRequest
from muniment.models.scopes import encloses, is_personal

_PURPOSE = "Similar to a proposal"
_MOST_SIMILAR = 3
_LONGEST_TEXT = 1000
"""A longer memory would crowd the reply, and a part of one could mislead."""
_IF_SIMILAR = (
    "If it replaces one of the similar memories, propose the same content again with that id in supersedes. "
    "If one already says it, propose the same content with withdraw. Otherwise do nothing."
)
_IF_PROGRESS = "It reads as a progress note. Unless it will matter next week, propose the same content with withdraw."


def with_advice(workspace: Workspace, caller: Caller, receipt: Receipt) -> Receipt:
    """The proposal is saved by now, so a failure here only leaves the receipt as it was."""
    if receipt.state is Intake.PROPOSED:
        with suppress(MunimentError):
            return _advised(workspace, caller, receipt)
    return receipt


def _advised(workspace: Workspace, caller: Caller, receipt: Receipt) -> Receipt:
    with workspace.reading() as view:
        proposal = view.get(receipt.id)
        similar = _similar(workspace, view, access_of(view, caller), proposal)
    if similar:
        boundary = highest(each.facts.boundary for each in similar)
        read = PacketRequest(purpose=_PURPOSE, recipient=caller.agent, scope=proposal.wording.scope, boundary=boundary)
        with workspace.writing_promptly() as change:
            record_listing(change, read, [each.id for each in similar])
    notes = (receipt.note, _IF_SIMILAR * bool(similar), _IF_PROGRESS * is_progress_note(proposal.wording))
    return receipt.but(
        similar=tuple(Similar(id=each.id, content=each.wording.content) for each in similar),
        note=" ".join(filter(None, notes)),
    )


def _similar(workspace: Workspace, view: ReadTransaction, access: Access, proposal: Memory) -> list[Memory]:
    """Only what a packet could carry to this agent is shown, and it is read from signed events, as for a packet."""
    from muniment.app.actions.analysis.comparing import nearest_in_force

    agent, scope = access.proposer, proposal.wording.scope
    if is_personal(scope) and not agent.is_given_personal:
        return []
    named = {link.target for link in proposal.links}
    found: list[Memory] = []
    for memory_id in nearest_in_force(view, proposal.wording.content, scope):
        memory = None if memory_id in named else workspace.corpus_cache.reader(view).memory(memory_id)
        if memory and memory.promoted_at and memory.in_force(view.now) and agent.reaches(memory):
            found += [memory] * (encloses(memory.wording.scope, scope) and len(memory.wording.content) <= _LONGEST_TEXT)
        if len(found) == _MOST_SIMILAR:
            break
    return found
