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
            Overlap(relation=pair.relation, one=_side(one), other=_side(other), reason=pair.finding.sentence())
            for pair in ranked
            for one, other in [(view.get(pair.one), view.get(pair.other))]
            if one.claim and other.claim and not _ruled_on(one, other)
        ]


def _is_worth_listing(pair: Pair) -> bool:
    if pair.relation is Likeness.REVISES:
        return pair.nearness >= _NEARLY_THE_SAME
    return pair.relation is not Likeness.RELATED


def _ruled_on(one: Memory, other: Memory) -> bool:
    opposing = (Relation.SUPERSEDES, Relation.CONTRADICTS)
    return any(link.other(one.id) == other.id and link.relation in opposing and link.decisions for link in one.links)


def _side(memory: Memory) -> Side:
    claim = memory.wording
    return Side(id=memory.id, content=claim.content, source=claim.source or claim.author)
