"""These actions turn what changed in a tracked folder into proposals, by way of an ordinary import."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from muniment.app.actions.importing.choosing import rewritten
from muniment.app.actions.importing.proposing import import_reading
from muniment.app.actions.importing.reading import Document, Entry, Reading
from muniment.app.actions.importing.revisions import pair_rewrites, retirement_notices
from muniment.app.actions.intake.amending import take_back
from muniment.app.actions.tracking.authorship import Authorship
from muniment.app.actions.tracking.commits import check_anchors
from muniment.app.actions.tracking.folders import read_files
from muniment.app.actions.tracking.lines import Line, latest_restatement, lines_of, memory_for
from muniment.app.actions.tracking.versions import Versions, differing
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.succession import newest_versions
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.batches import Noted, add_reading, readings
from muniment.app.store.memories.tracked import LEFT_OUT, FileNotes, Tracked, key_of
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import Refused
from muniment.models.files.imports import IMPORTER, ImportReport
from muniment.models.memories.claim import Reference
from muniment.models.memories.memory import LIVE, UNDECIDED
from muniment.models.omissions import Remark
from muniment.models.vocabulary import PromotionState, Relation, Standing

Importer = Callable[[Reading], ImportReport]


@dataclass(frozen=True)
class Survey:
    """A survey holds a folder's files as they were read. Nothing is written until it is given to `take_in`."""

    tracked: Tracked
    versions: Versions
    reading: Reading
    """This is what would be imported. A preview may change it first."""
    lines: Sequence[Line]
    """These are the lines of the versions that count."""
    branch_edits: Sequence[Line]
    """These were written on another branch than the main one, which does not hold them yet."""
    committed: Sequence[Line]
    """These are the lines of the main branch's last commit."""
    on_disk: Sequence[Line]


def track(workspace: Workspace, tracked: Tracked, importer: Importer | None = None) -> ImportReport:
    """Import a folder's files, and follow them from now on. By default their lines become proposals."""
    return take_in(workspace, survey(workspace, tracked), importer)


def follow(workspace: Workspace, tracked: Tracked) -> ImportReport:
    """Propose whatever has changed since the last look. A folder that is away, or in mid-merge, waits."""
    with workspace.reading() as view:
        notes = _current_notes(view, tracked)
    if not tracked.root.is_dir():
        return ImportReport()
    versions = Versions.of(tracked, notes.files)
    if versions.digest == notes.digest or versions.in_conflict:
        return ImportReport()
    return take_in(workspace, _survey(workspace, tracked, versions, notes, asked=False), starting=False)


def survey(workspace: Workspace, tracked: Tracked) -> Survey:
    """Read a folder that someone has asked to track."""
    with workspace.reading() as view:
        notes = _current_notes(view, tracked)
    versions = Versions.of(tracked, notes.files)
    if conflicted := versions.in_conflict:
        raise Refused(f"{conflicted[0]} holds an unresolved merge conflict.", "Resolve it, then track again.")
    found = _survey(workspace, tracked, versions, notes, asked=True)
    if not versions.on_disk and not versions.followed:
        why = "It has no instruction file yet. One that is added will be noticed."
        found.reading.notes.append(Remark(where=found.reading.name, why=why))
    elif not versions.on_main:
        why = (
            f"Its files were read from {tracked.main.split('/')[-1]}. This branch's commits count once they are merged."
        )
        found.reading.notes.append(Remark(where=found.reading.name, why=why))
    return found


def take_in(
    workspace: Workspace, found: Survey, importer: Importer | None = None, *, starting: bool = True
) -> ImportReport:
    """Import a survey's reading, then note which memory each line stands for."""
    with workspace.writing() as change:
        _spare_from_retirement(change, found)
    report = (importer or partial(import_reading, workspace))(found.reading)
    with workspace.writing() as change:
        _note_lines(change, found)
        _withdraw_what_was_reverted(change, found)
        if starting:
            stored.put_folder(change, found.tracked)
    check_anchors(workspace, found.tracked)
    return report


def _survey(workspace: Workspace, tracked: Tracked, versions: Versions, notes: FileNotes, *, asked: bool) -> Survey:
    reading = read_files(tracked, versions.followed)
    with workspace.reading() as view:
        lines = lines_of(view, reading, notes.lines)

        def lines_in(files: dict[str, bytes]) -> list[Line]:
            others = differing(files, versions.followed)
            same = [line for line in lines if line.path in files and line.path not in others]
            return same + lines_of(view, read_files(tracked, others), notes.lines)

        committed, on_disk = lines_in(versions.at_main), lines_in(versions.on_disk)
        edits: list[Line] = []
        if not versions.on_main:
            # Someone who asks to track also wants the files that only this branch has.
            base = {path: data for path, data in versions.at_head.items() if path in versions.at_main or not asked}
            edited = [line for line in on_disk if line.path in versions.at_head and line.key not in notes.lines]
            edits = list(_branch_edits(view, lines_in(base), on_disk, edited))
    authorship = Authorship(tracked, versions) if notes.digest else None
    entries: dict[Entry, Entry | None] = {}
    for line in lines:
        if (line.key in notes.lines and not (asked and _is_undone(line))) or _is_reworded(line):
            entries[line.entry] = _as_known(line)
        elif authorship and not (line.memory and line.memory.standing in LIVE):
            entries[line.entry] = authorship.credited(line)
            reading.returned.add(line.entry.claim.content)
    reading = rewritten(reading, lambda _, entry: entries.get(entry, entry))
    for line in edits:
        reading.entries.append(authorship.with_commit(line, None) if authorship else line.entry)
        reading.named.update(each.to for each in line.entry.references)
    deleted = (path for path in notes.files if path not in versions.followed and path not in versions.on_disk)
    reading.documents += [Document((tracked.root / path).resolve(), path, range(0)) for path in deleted]
    reading.removal_evidence = cache(authorship.of_removal) if authorship else None
    return Survey(tracked, versions, reading, lines, edits, committed, on_disk)


def _branch_edits(
    view: ReadTransaction, before: Sequence[Line], after: Sequence[Line], unnoted: Sequence[Line]
) -> Iterator[Line]:
    """Yield the unnoted lines that are new since the branch's last commit, each linked to the line that it rewrites."""
    old_keys, new_keys = {line.key for line in before}, {line.key for line in after}
    new = [line for line in unnoted if line.memory is None and line.key not in old_keys]
    gone = [line.memory for line in before if line.key not in new_keys and line.memory and line.memory.claim]
    rewrites = {at: old for old, at in pair_rewrites(gone, [(at, line.entry.claim) for at, line in enumerate(new)])}
    for at, line in enumerate(new):
        replaced = newest_versions(view.get(rewrites[at]), view.memory)[:1] if at in rewrites else []
        links = tuple(Reference(type=Relation.SUPERSEDES, to=each.id) for each in replaced if each.standing in LIVE)
        linked = line.entry._replace(claim=line.entry.claim.but(unresolved=links), references=links)
        yield line._replace(entry=linked) if links else line


def _as_known(line: Line) -> Entry | None:
    """Return an entry that the import takes for the line's memory, whatever words the file has for it."""
    memory, entry = line.memory, line.entry
    if memory is None or memory.claim is None or memory.standing is Standing.WITHDRAWN:
        return None
    claim = memory.claim.but(claimed=entry.claim.claimed.but(id=memory.id), source=entry.claim.source)
    return entry._replace(claim=claim.but(unresolved=entry.claim.unresolved))


def _is_undone(line: Line) -> bool:
    return line.memory is not None and line.memory.standing is Standing.WITHDRAWN


def _is_reworded(line: Line) -> bool:
    """Say whether the line's memory is someone's own version of it, which an import would not recognise."""
    known = line.memory.claim if line.memory and line.memory.standing in LIVE else None
    return known is not None and (known.author != IMPORTER or known.content != line.entry.claim.content)


def _spare_from_retirement(change: WriteTransaction, found: Survey) -> None:
    """An import proposes to retire what a file no longer says. Some memories leave a file for other reasons."""
    said = {line.memory.id: line.memory for line in found.lines if line.memory}
    notes = _current_notes(change, found.tracked)
    # Edits that were begun on the main branch go along to a new one.
    spared = set(notes.moved_out if found.versions.on_main else notes.moved_out | notes.uncommitted)
    for memory in said.values():
        if memory.standing in UNDECIDED:  # A proposal to replace it is waiting already.
            spared |= {link.target for link in memory.outgoing(Relation.SUPERSEDES)}
    noted = [line for line in found.lines if line.key in notes.lines]
    # Our patch was dropped, so the older line is outdated again. One that had been forgotten comes as an edit instead.
    outdated = (line.memory for line in noted if line.memory and line.memory.successors)
    spared.update(newest_versions(each, change.memory)[0].id for each in outdated)
    for document in found.reading.documents:
        last = change.memories(_owned(change, document).ids)
        current = [latest_restatement(change, memory).id for memory in last]
        # An import takes an ended memory that the file did not say last time for news.
        current += (line.memory.id for line in noted if line.memory and line.path == document.label)
        _own(change, document, found.tracked, (each for each in current if each in said or each not in spared))


def _note_lines(change: WriteTransaction, found: Survey) -> None:
    tracked, notes, versions = found.tracked, _current_notes(change, found.tracked), found.versions
    noted = dict(notes.lines)
    imported = {key_of(entry.claim): entry.claim for entry in found.reading.entries}
    for line in (*found.lines, *found.branch_edits):
        if line.key not in imported:
            noted[line.key] = line.memory.id if line.memory else LEFT_OUT
        elif memory := memory_for(change, imported[line.key], noted.get(line.key)):
            noted[line.key] = memory.id
    for document in found.reading.documents:
        ids = (noted.get(line.key, LEFT_OUT) for line in found.lines if line.path == document.label)
        _own(change, document, tracked, (each for each in ids if each != LEFT_OUT))
    committed = {line.key for line in found.committed}
    edited = (line for line in found.lines if line.path in versions.at_main and line.key not in committed)
    uncommitted = frozenset(noted[line.key] for line in edited if line.key in noted)
    absent = frozenset(noted) - {line.key for line in (*found.lines, *found.committed, *found.on_disk)}
    now = notes.but(digest=versions.digest, files=tuple(versions.followed), lines=noted, absent=absent)
    stored.put_file_notes(change, tracked, now.but(uncommitted=uncommitted))


def _withdraw_what_was_reverted(change: WriteTransaction, found: Survey) -> None:
    """A line that is back needs no retirement. A proposed line that is gone from every version needs no decision."""
    notes = stored.file_notes(change, found.tracked)
    standing = (
        line for line in found.lines if line.entry.claim.claimed.promotion_state is not PromotionState.SUPERSEDED
    )
    said = {notes.lines.get(line.key) for line in standing}
    absent = {notes.lines[key] for key in notes.absent} - said
    for memory in change.memories(sorted(filter(None, said | absent))):
        for notice in retirement_notices(change, memory):
            if memory.id in absent and memory.claim and memory.claim.author == IMPORTER:
                take_back(change, memory)
            targets = change.memories(link.target for link in notice.outgoing(Relation.SUPERSEDES))
            if all(each.id in said or each.standing is Standing.WITHDRAWN for each in targets):
                take_back(change, change.get(notice.id))


def _current_notes(view: ReadTransaction, tracked: Tracked) -> FileNotes:
    """A line that has left every version is forgotten once its memory ends, so that to write it again is a proposal."""
    notes = stored.file_notes(view, tracked)
    absent = view.memories(notes.lines[key] for key in notes.absent)
    live = {each.id for each in absent if each.claim and each.standing in LIVE}
    lines = {key: memory_id for key, memory_id in notes.lines.items() if key not in notes.absent or memory_id in live}
    return notes.but(lines=lines)


def _owned(view: ReadTransaction, document: Document) -> Noted:
    return [Noted("", None, []), *readings(view, document.path)][-1]


def _own(change: WriteTransaction, document: Document, tracked: Tracked, ids: Iterable[str]) -> None:
    """Tell the next import that the file said these, so that it pairs an edit with the memory that it changes."""
    said = Noted(tracked.scope, None, list(dict.fromkeys(ids)))
    if said != _owned(change, document)._replace(batch=None):
        add_reading(change, document.path, said)
