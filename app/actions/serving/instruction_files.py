"""These functions say which memories a client has already loaded from its own instruction files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from muniment.app.governance.screening import screen
from muniment.app.importers import client_files
from muniment.app.importers.repository import working_tree
from muniment.app.packets.corpus import Corpus, Entry
from muniment.app.store.memories.batches import readings
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput
from muniment.models.files.imports import IMPORTER, Found, ImportOptions
from muniment.models.packets.sessions import Session


def loaded_at_start(view: ReadTransaction, session: Session, folder: Path, corpus: Corpus) -> frozenset[str]:
    files = client_files.at_start(session.client, folder, session.environment)
    return _said_in(view, files, corpus, whole=False)


def loaded_on_reading(
    view: ReadTransaction, session: Session, folder: Path, corpus: Corpus, read: Sequence[str], applying: list[Entry]
) -> frozenset[str]:
    """Return those of the memories that apply to a file which the client loads by itself when it reads that file."""
    root = working_tree(folder) or folder
    sources = {root / each.file for each in applying if each.file}
    if not sources:
        return frozenset()
    files = client_files.on_reading(session.client, root, read, session.environment)
    return _said_in(view, sources.intersection(files), corpus, whole=True) & {each.id for each in applying}


def _said_in(view: ReadTransaction, files: Iterable[Path], corpus: Corpus, *, whole: bool) -> frozenset[str]:
    """Only what a file still says counts, so a line that was removed since its import is served after all."""
    loaded: set[str] = set()
    for path in dict.fromkeys(each.resolve() for each in files):
        if readings(view, path) or path.name in corpus.file_names:
            for content in _statements(path, whole=whole):
                same = [each for each in view.with_text(content) if corpus.visibility.sees(each)]
                in_force = [each.id for each in same if each.id in corpus.eligible]
                ended = [each for each in same if each.rulings or each.successors if each.wording.author == IMPORTER]
                loaded.update(in_force or [each.id for each in ended[-1:]])
    return frozenset(loaded)


def _statements(path: Path, *, whole: bool) -> list[str]:
    """Unless the file is known to be loaded `whole`, one that waits for some files or tasks gives nothing."""
    from muniment.app.importers import notes  # A hook pays for the Markdown parser only if a file was imported.
    from muniment.app.importers.sources import on_disk

    try:
        source = on_disk(path, path.parent, ImportOptions())
        found = list(notes.read(source)) if whole or not notes.is_conditional(source) else []
    except (BadInput, OSError):
        return []
    return [screen(each.draft.content)[0] for each in found if isinstance(each, Found)]
