"""These functions say which memories a client has already loaded from its own instruction files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from muniment.app.actions.serving.session import Session
from muniment.app.governance.screening import screen
from muniment.app.importers import client_files
from muniment.app.importers.repository import working_tree
from muniment.app.packets.corpus import Corpus, Entry
from muniment.app.store.memories import tracked
from muniment.app.store.memories.batches import readings
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput
from muniment.models.files.imports import IMPORTER, Found, ImportOptions
from muniment.models.memories.claim import Draft


def loaded_at_start(view: ReadTransaction, session: Session, folder: Path, corpus: Corpus) -> dict[str, str]:
    files = client_files.at_start(session.client, folder, session.environment)
    return _said_in(view, files, corpus, whole=False)


def loaded_on_reading(
    view: ReadTransaction, session: Session, folder: Path, corpus: Corpus, read: Sequence[str], applying: list[Entry]
) -> dict[str, str]:
    """Return those of the memories that apply to a file which the client loads by itself when it reads that file."""
    root = working_tree(folder) or folder
    sources = {root / each.file for each in applying if each.file}
    if not sources:
        return {}
    files = client_files.on_reading(session.client, root, read, session.environment)
    said = _said_in(view, sources.intersection(files), corpus, whole=True)
    return {each.id: said[each.id] for each in applying if each.id in said}


def _said_in(view: ReadTransaction, files: Iterable[Path], corpus: Corpus, *, whole: bool) -> dict[str, str]:
    """Return the memories with the file and line that say each now. A line that was removed is served after all."""
    loaded: dict[str, str] = {}
    imported = [each for each in files if readings(view, each.resolve()) or each.resolve().name in corpus.file_names]
    noted = [tracked.file_notes(view, each).lines for each in tracked.folders(view)] if imported else []
    for path in dict.fromkeys(each.resolve() for each in imported):
        for said in _statements(path, whole=whole):
            # A line that we wrote ourselves stands under a heading, so only our notes say which memory it is.
            written = view.memories(lines[key] for lines in noted if (key := tracked.key_of(said)) in lines)
            same = [each for each in (*view.with_text(said.content), *written) if corpus.visibility.sees(each)]
            in_force = [each.id for each in same if each.id in corpus.eligible]
            decided = (each for each in same if each.rulings or each.successors)
            ended = [each.id for each in decided if each in written or each.wording.author == IMPORTER]
            loaded |= dict.fromkeys(in_force or ended[-1:], said.source)
    return loaded


def _statements(path: Path, *, whole: bool) -> list[Draft]:
    """Unless the file is known to be loaded `whole`, one that waits for some files or tasks gives nothing."""
    from muniment.app.importers import notes  # A hook pays for the Markdown parser only if a file was imported.
    from muniment.app.importers.sources import on_disk

    try:
        source = on_disk(path, path.parent, ImportOptions())
        found = list(notes.read(source)) if whole or not notes.is_conditional(source) else []
    except (BadInput, OSError):
        return []
    drafts = (each.draft for each in found if isinstance(each, Found))
    return [each.but(content=screen(each.content)[0], source=screen(each.source)[0]) for each in drafts]
