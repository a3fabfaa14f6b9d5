"""These actions import without a reviewer, so all that a file claims is a proposal. `review.adopt` takes its word."""

import heapq
from collections.abc import Iterator

from muniment.app.actions.importing.files import read_paths
from muniment.app.actions.importing.plan import Plan, make_plan
from muniment.app.actions.importing.reading import Reading
from muniment.app.actions.importing.writing import Writing
from muniment.app.actions.workspace import Workspace
from muniment.models.files.imports import Fate, Foreseen, ImportReport, Preview
from muniment.models.progress import Progress, silent

__all__ = ["Reading", "dry_run", "import_reading", "preview", "read_paths"]

_PREVIEWED = 2_000


def import_reading(
    workspace: Workspace, reading: Reading, progress: Progress = silent, *, put_forward: bool = False
) -> ImportReport:
    """Write one batch, whole or not at all. With `put_forward`, candidates go straight to the inbox."""
    with workspace.writing() as change:
        plan = make_plan(change, reading, progress)
        writing = Writing(change, plan, change.new_id("b"), progress, put_forward=put_forward)
        for _ in writing.records():
            pass
        writing.links()
        writing.retirements()
        return writing.finish()


def dry_run(
    workspace: Workspace, reading: Reading, progress: Progress = silent, *, adopting: bool = False
) -> ImportReport:
    with workspace.reading() as view:
        return make_plan(view, reading, progress, adopting=adopting).report()


def preview(workspace: Workspace, reading: Reading, progress: Progress = silent) -> Preview:
    """Make a dry run that also lists the records themselves."""
    with workspace.reading() as view:
        plan = make_plan(view, reading, progress)
    shown = heapq.nsmallest(_PREVIEWED, _foreseen(plan), key=lambda each: each.fate.rank)
    return Preview(report=plan.report(), records=tuple(shown))


def _foreseen(plan: Plan) -> Iterator[Foreseen]:
    yield from (Foreseen(fate=Fate.REMOVED, claim=old.wording) for _, old in plan.revision.removed)
    for number, entry in enumerate(plan.reading.entries):
        if plan.is_new(number):
            new = Fate.CANDIDATE if entry.derived else Fate.NEW
            yield Foreseen(
                fate=Fate.CHANGED if number in plan.revision.replaces else new, claim=entry.claim, number=number
            )
        elif number in plan.known:
            yield Foreseen(fate=Fate.KNOWN, claim=entry.claim)
