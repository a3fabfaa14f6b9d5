"""A sweep compares what is in force with itself, to find repeats and contradictions. Nothing is stored."""

from muniment.app.actions.analysis.analyse import prepared_models
from muniment.app.actions.analysis.comparing import judge, shortlists_for
from muniment.app.actions.workspace import Workspace
from muniment.app.store.analysis.pairs import in_force_ids
from muniment.models.files.imports import Contradiction, Side
from muniment.models.memories.memory import Memory
from muniment.models.progress import Progress, in_batches, silent
from muniment.models.review.inbox import Likeness, Pair
from muniment.models.scopes import overlaps
from muniment.models.vocabulary import Relation

_AT_ONCE = 50
_NEARLY_THE_SAME = 800
"""Two memories that a person has promoted may well share a subject, so a revision must be this near to be listed."""


class Overlap(Contradiction):
    relation: Likeness


def sweep(workspace: Workspace, scope: str = "", progress: Progress = silent) -> list[Overlap]:
    """List the contradictions first. A pair that a person has already ruled on is left out."""
    models = prepared_models(workspace, progress)
    with workspace.reading() as view:
        scopes = in_force_ids(view)
    ids = [each for each in scopes if overlaps(scope, scopes[each]) and (not models or each in models.matrix.row_of)]
    found: dict[tuple[str, str], Pair] = {}
    for batch in in_batches(ids, _AT_ONCE, "Comparing", progress):
        with workspace.reading() as view:
            shortlists = shortlists_for(view, batch, models, among_decided=True)
        in_force = {subject: [each for each in others if each.id in scopes] for subject, others in shortlists.items()}
        found |= {(pair.one, pair.other): pair for pair in judge(in_force, models) if _is_worth_listing(pair)}
    with workspace.reading() as view:
        ranked = sorted(found.values(), key=lambda pair: (pair.relation.rank, -pair.nearness, pair.one, pair.other))
        return [
            Overlap(relation=pair.relation, one=side_of(one), other=side_of(other), reason=pair.finding.sentence())
            for pair in ranked
            for one, other in [(view.get(pair.one), view.get(pair.other))]
            if one.claim and other.claim and not are_settled(one, other)
        ]


def _is_worth_listing(pair: Pair) -> bool:
    if pair.relation is Likeness.REVISES:
        return pair.nearness >= _NEARLY_THE_SAME
    return pair.relation is not Likeness.RELATED


def are_settled(one: Memory, other: Memory) -> bool:
    """Say whether someone has already linked them as rivals, or has said that both are true."""
    opposing = (Relation.SUPERSEDES, Relation.CONTRADICTS)
    linked = any(link.other(one.id) == other.id and link.relation in opposing for link in one.links)
    return linked or one.wording.retires or other.wording.retires


def side_of(memory: Memory) -> Side:
    claim = memory.wording
    return Side(id=memory.id, content=claim.content, source=claim.source or claim.author)
