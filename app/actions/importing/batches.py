"""These actions list earlier imports, put their candidates forward, and find where they contradict other sources."""

from collections.abc import Sequence

from muniment.app.actions.analysis import analyse
from muniment.app.actions.analysis.sweep import are_settled, side_of
from muniment.app.actions.workspace import Workspace
from muniment.app.store.memories import batches as stored
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput, NotFound
from muniment.models.files.imports import Batch, Contradiction, ImportReport
from muniment.models.ledger.events import EventType
from muniment.models.memories.memory import Memory
from muniment.models.progress import Progress, silent
from muniment.models.vocabulary import Standing

_COMPARED_AT_ONCE = 1_000


def batches(workspace: Workspace) -> list[Batch]:
    """Return the imports, newest first."""
    with workspace.reading() as view:
        return stored.batches(view)


def members(workspace: Workspace, batch: str) -> list[str]:
    with workspace.reading() as view:
        return members_in(view, batch)


def members_in(view: ReadTransaction, batch: str) -> list[str]:
    """Return the memories that an import added, in the order of its files. A unique prefix of its id will do."""
    batch = batch.strip().lower()
    named = view.ledger.subjects_starting_with(batch, 2) if batch.startswith("b-") else []
    if len(named) > 1:
        raise BadInput(f"More than one id starts with {batch}.", "Give more of the id.")
    if not named or not (ids := stored.members(view, named[0])):
        raise NotFound(f"No import has the id {batch[:80]!r}.", "Take it from `muniment imports list`.")
    return ids


def put_forward(workspace: Workspace, references: Sequence[str]) -> list[str]:
    """Move derived candidates to the inbox. An import's id stands for all its own, but for abandoned ones."""
    with workspace.writing() as change:
        chosen: dict[str, Memory] = {}
        for reference in references:
            if reference.strip().lower().startswith("b-"):
                found = [each for each in change.memories(members_in(change, reference)) if not each.facts.branch]
            else:
                found = [change.get(reference)]
            chosen |= {each.id: each for each in found if each.standing is Standing.DERIVED and each.claim}
        batch = change.new_id("b")
        for memory_id in chosen:
            change.append(EventType.MEMORY_PUT_FORWARD, [memory_id, batch])
        return list(chosen)


def contradictions(workspace: Workspace, batch: str, progress: Progress = silent) -> list[Contradiction]:
    """Find likely conflicts of an import's records with any memory, apart from those that someone has linked."""
    with workspace.reading() as view:
        ids = members_in(view, batch)
    return contradictions_of(workspace, ids, progress)


def contradictions_of(workspace: Workspace, ids: Sequence[str], progress: Progress = silent) -> list[Contradiction]:
    pairs = analyse.contradictions(workspace, ids, progress)
    with workspace.reading() as view:
        found = [(view.get(pair.one), view.get(pair.other), pair.finding.sentence()) for pair in pairs]
    return [
        Contradiction(one=side_of(one), other=side_of(other), reason=reason)
        for one, other, reason in found
        if one.claim and other.claim and not are_settled(one, other)
    ]


def contradictions_after(
    workspace: Workspace, report: ImportReport, progress: Progress = silent
) -> list[Contradiction]:
    worthwhile = is_quick_to_compare(report.added - report.derived)
    return contradictions(workspace, report.batch, progress) if report.batch and worthwhile else []


def is_quick_to_compare(records: int) -> bool:
    """Comparing a very large import would outlast it, so that waits until someone asks."""
    return 0 < records <= _COMPARED_AT_ONCE
