"""Most of a packet's time goes to checking each item's signed events. A resident process can do that beforehand."""

from muniment.app.actions.workspace import Workspace
from muniment.models.progress import Progress, in_batches

_AT_ONCE = 20


def check_ahead(workspace: Workspace, progress: Progress) -> None:
    """Index and check what this process's recipients could be served next. Each batch has a transaction of its own."""
    for corpus in workspace.corpus_cache.corpora():
        corpus.index.complete(progress)
    for batch in in_batches(workspace.corpus_cache.unchecked(), _AT_ONCE, "Checking", progress):
        with workspace.reading() as view:
            reader = workspace.corpus_cache.reader(view)
            reader.establish(batch)
            for memory_id in batch:
                reader.entry(memory_id)
