"""This command sweeps the library for repeats and contradictions, and offers each pair to be settled."""

from collections.abc import Sequence

from muniment.models.files.imports import Contradiction
from muniment.ui.page_context import PageContext
from muniment.ui.words import tr


def sweep_library(context: PageContext) -> None:
    """The imports wait until now, so that the first card waits for none of them."""
    from muniment.app.actions.analysis.sweep import sweep
    from muniment.ui.pages.importing.conflicts import ConflictsDialog

    def show(found: Sequence[Contradiction]) -> None:
        if found:
            ConflictsDialog(context, found, tr("Likely repeats and contradictions"))
        else:
            context.say(tr("No repeats or contradictions were found."))

    scope = context.scope or ""
    context.write(lambda workspace, progress: sweep(workspace, scope, progress), show)
