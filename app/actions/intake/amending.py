"""An agent can take back a proposal that nobody has touched, or send it again with the links that it lacked."""

from collections.abc import Collection
from typing import Any

from muniment.app.actions.serving.grants import Caller, access_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.gate import Proposer
from muniment.app.governance.screening import screen
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import NotFound, Refused
from muniment.models.ledger.events import EventType
from muniment.models.memories.claim import Draft, Intake, Receipt, Wording
from muniment.models.memories.memory import UNDECIDED, Memory
from muniment.models.scopes import overlaps
from muniment.models.vocabulary import Relation, Standing


def withdraw(workspace: Workspace, caller: Caller, text_or_id: str) -> Receipt:
    """The refusal is the same whether or not someone else has proposed that."""
    with workspace.writing_promptly() as change:
        author = access_of(change, caller).proposer.author
        named = [*change.with_text(screen(text_or_id)[0]), *change.memories([text_or_id.strip()])]
        own = [each for each in named if each.claim and each.claim.author == author]
        taken = [each for each in own if not each.witnesses and take_back(change, each)]
        standing = [each for each in own if each.standing is not Standing.WITHDRAWN]
        if taken or (own and not standing):
            return Receipt(id=(taken or own)[-1].id, state=Intake.WITHDRAWN)
        for kept in standing:
            why = "another agent or a reviewer has taken it up" if kept.standing in UNDECIDED else "it is decided"
            raise Refused(f"{kept.id} cannot be withdrawn: {why}.", "Propose a correction that supersedes it.")
        raise NotFound("You have proposed nothing with that text or id.", "Give the text exactly as you sent it.")


def take_back(change: WriteTransaction, memory: Memory) -> bool:
    """Withdraw a proposal, unless a reviewer has touched it or another device made it."""
    if allowed := _can_take_back(change, memory):
        change.append(EventType.MEMORY_TAKEN_BACK, [memory.id])
    return allowed


def amended(
    change: WriteTransaction, draft: Draft, links: Collection[tuple[Relation, str]], by: Proposer
) -> Memory | None:
    """Find the agent's own waiting proposal of which this draft is the same text with more links."""
    scope = draft.scope if "scope" in draft.model_fields_set else by.scope
    for known in change.with_text(screen(draft.content)[0]) if links and by.author.startswith("agent:") else ():
        had = {(link.relation, link.target) for link in known.outgoing()}
        alone = known.wording.author == by.author and not known.witnesses and len(known.links) == len(had)
        extended = had < set(links) and known.id not in (target for _, target in links)
        if alone and extended and overlaps(known.wording.scope, scope) and _can_take_back(change, known):
            return known
    return None


def completed_from(earlier: Memory, draft: Draft, by: Proposer) -> Draft:
    """Carry over what the agent said the first time and did not repeat. A default was not said, so is not carried."""
    claim = earlier.wording
    defaults = {**dict(Wording(content="unnamed")), "scope": by.scope}
    unsaid = defaults.keys() - draft.model_fields_set - {"object_id", "version"}
    carried: dict[str, Any] = {name: getattr(claim, name) for name in unsaid if getattr(claim, name) != defaults[name]}
    return draft.but(**carried).but(flags=(*draft.flags, *claim.flags))


def _can_take_back(change: WriteTransaction, memory: Memory) -> bool:
    own = change.ledger.event(memory.event).header.actor == change.writer.device.key
    return own and memory.standing is Standing.PENDING
