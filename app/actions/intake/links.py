"""These actions propose a link between memories that already exist, and list the links that await review."""

from muniment.app.actions.intake.propose import propose_links
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.gate import Proposer
from muniment.app.store.memories import lookups
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import Refused
from muniment.models.memories.memory import Link, Memory
from muniment.models.value import Value
from muniment.models.vocabulary import PromotionState, Relation, Standing


class LinkRequest(Value):
    """Read as a sentence: source, relation, target. The ends are any spelling of an id."""

    source: str
    relation: Relation
    target: str


class ShownLink(LinkRequest):
    state: PromotionState
    source_content: str
    target_content: str


def propose_link(workspace: Workspace, request: LinkRequest, by: Proposer) -> ShownLink:
    """A link that was proposed before keeps its state, so a rejected link does not return to the queue."""
    with workspace.writing() as change:
        source, target = (change.get(end, by.may_know_of) for end in (request.source, request.target))
        require_linkable(source, target)
        if (link := link_between(source, request.relation, target)) is None:
            propose_links(change, source.id, [(request.relation, target.id)])
            link = Link(relation=request.relation, source=source.id, target=target.id, state=PromotionState.PROPOSED)
        return _shown(link, source, target)


def pending_links(workspace: Workspace) -> list[ShownLink]:
    with workspace.reading() as view:
        return pending_links_in(view)


def pending_links_in(view: ReadTransaction) -> list[ShownLink]:
    """Return the proposed links from promoted memories. The links of a proposal are decided with it."""
    return [
        _shown(link, source, target)
        for source in lookups.maybe_with_proposed_links(view)
        if source.standing is Standing.CONFIRMED
        for link in source.outgoing()
        if link.state is PromotionState.PROPOSED and (target := view.memory(link.target)) and target.claim
    ]


def link_between(source: Memory, relation: Relation, target: Memory) -> Link | None:
    return next((link for link in source.outgoing(relation) if link.target == target.id), None)


def require_distinct(one: Memory, other: Memory) -> None:
    if one.id == other.id:
        raise Refused(f"Both ids name {one.id}.", "Give two different memories.")


def require_linkable(source: Memory, target: Memory) -> None:
    require_distinct(source, target)
    for end in (source, target):
        if end.erased:
            raise Refused(f"{end.id} was erased.", "Link another memory.")


def _shown(link: Link, source: Memory, target: Memory) -> ShownLink:
    return ShownLink(
        source=source.id,
        relation=link.relation,
        target=target.id,
        state=link.state,
        source_content=source.wording.content,
        target_content=target.wording.content,
    )
