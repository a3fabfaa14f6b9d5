"""Importing without a reviewer: whatever a file claims, it makes proposals. `review.adopt` takes its word."""

from collections.abc import Sequence
from pathlib import Path

from muniment.app.actions.importing.files import read_paths
from muniment.app.actions.importing.plan import make_plan
from muniment.app.actions.importing.reading import Reading
from muniment.app.actions.importing.writing import Writing
from muniment.app.actions.workspace import Workspace
from muniment.models.imports import ImportOptions, ImportReport
from muniment.models.progress import Progress, silent

__all__ = ["Reading", "dry_run", "import_paths", "import_reading", "read_paths"]


def import_paths(
    workspace: Workspace, paths: Sequence[Path], options: ImportOptions | None = None, progress: Progress = silent
) -> ImportReport:
    return import_reading(workspace, read_paths(paths, options, progress), progress)


def import_reading(workspace: Workspace, reading: Reading, progress: Progress = silent) -> ImportReport:
    """One batch, written whole or not at all."""
    with workspace.writing() as change:
        writing = Writing(change, make_plan(change, reading, progress), change.new_id("b"), progress)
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
