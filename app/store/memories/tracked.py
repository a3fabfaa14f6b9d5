"""This module keeps the device's notes on the folders that it tracks. They are unsigned, and hold no memory's text."""

from pathlib import Path

from muniment.app.governance.screening import fingerprint
from muniment.app.ledger.encoding import letters
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.fields import Scope
from muniment.models.instants import Instant
from muniment.models.memories.claim import Wording
from muniment.models.scopes import encloses, renamed
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary

LEFT_OUT = ""
"""This stands in `FileNotes.lines` for a line that is to become no memory."""

_FOLDERS = "tracked folders"


class Tracked(Value):
    """This device follows the instruction files of this folder."""

    folder: str
    scope: Scope = ""
    boundary: Boundary = Boundary.INTERNAL
    """This is the audience of its files. Their lines are imported at it, and no text above it is written to them."""
    main: str = ""
    """This is the full name of the branch that counts. It is empty where git keeps no history of the folder."""
    auto_memory: bool = False
    """Claude Code writes the folder by itself, and every Markdown file in it is followed."""

    @property
    def root(self) -> Path:
        return Path(self.folder)


class Slimming(Value):
    """This is what it takes to undo the latest slimming."""

    decision: str | None
    moved: frozenset[str]
    left: dict[str, str]
    """This holds a hash of each file as it was left, by its path."""


class FileNotes(Value):
    """These notes say what was found when a folder's files were last read."""

    digest: str = ""
    """This covers all the bytes that were read, so that files which have not changed are not parsed again."""
    files: tuple[str, ...] = ()
    lines: dict[str, str] = {}  # noqa: RUF012  # Pydantic copies a default.
    """This maps a hash of each line to the memory that it stands for."""
    absent: frozenset[str] = frozenset()
    """These lines were in no version of the files. One may be on another branch."""
    uncommitted: frozenset[str] = frozenset()
    """These memories were in the working tree of the main branch, and not in its last commit."""
    moved_out: frozenset[str] = frozenset()
    """These memories were taken out of the files on purpose, and stay in force."""
    slimming: Slimming | None = None


class LostAnchor(Value):
    """Something that a memory names was on the main branch, and is not any more."""

    memory: str
    mark: str
    path: str
    commit: str
    why: str
    since: Instant
    correction: str | None = None
    """This proposal says the memory again with the new name."""

    @property
    def occasion(self) -> str:
        """A renewal records this, so that the same loss does not bring the memory back."""
        return f"commit {self.commit[:12]}"


class AnchorNotes(Value):
    commit: str = ""
    """The memories in force have been checked against the main branch up to here."""
    lost: tuple[LostAnchor, ...] = ()


def key_of(said: Wording) -> str:
    """Return a hash that stays the same while a line only moves, and changes with its words, reach or status."""
    parts = (fingerprint(said.content), said.applies_when.label, str(said.claimed.promotion_state))
    return letters("\0".join(parts).encode(), 12)


def folders(view: ReadTransaction) -> list[Tracked]:
    stored: list[object] = view.settings.get(_FOLDERS, [])
    return [Tracked.model_validate(each) for each in stored]


def put_folder(change: WriteTransaction, tracked: Tracked) -> None:
    others = (each for each in folders(change) if each.folder != tracked.folder)
    change.settings.put(_FOLDERS, [each.as_json() for each in sorted([*others, tracked], key=lambda one: one.folder)])


def remove_folder(change: WriteTransaction, tracked: Tracked) -> None:
    change.settings.put(_FOLDERS, [each.as_json() for each in folders(change) if each.folder != tracked.folder])
    change.settings.remove(_name("anchors", tracked))


def rename_scope(change: WriteTransaction, old: str, new: str) -> None:
    for each in folders(change):
        if encloses(old, each.scope):
            put_folder(change, each.but(scope=renamed(each.scope, old, new)))


def file_notes(view: ReadTransaction, tracked: Tracked) -> FileNotes:
    return FileNotes.model_validate(view.settings.get(_name("files", tracked), {}))


def put_file_notes(change: WriteTransaction, tracked: Tracked, notes: FileNotes) -> None:
    change.settings.put(_name("files", tracked), notes.as_json())


def anchor_notes(view: ReadTransaction, tracked: Tracked) -> AnchorNotes:
    return AnchorNotes.model_validate(view.settings.get(_name("anchors", tracked), {}))


def put_anchor_notes(change: WriteTransaction, tracked: Tracked, notes: AnchorNotes) -> None:
    change.settings.put(_name("anchors", tracked), notes.as_json())


def lost_anchors(view: ReadTransaction) -> dict[str, list[LostAnchor]]:
    """Return, by memory, the losses that no reviewer has answered yet."""
    lost = [each for tracked in folders(view) for each in anchor_notes(view, tracked).lost]
    in_force = {each.id: each for each in view.memories({one.memory for one in lost}) if each.in_force(view.now)}
    unanswered: dict[str, list[LostAnchor]] = {}
    for each in lost:
        if each.memory in in_force and each.occasion not in in_force[each.memory].checked:
            unanswered.setdefault(each.memory, []).append(each)
    return unanswered


def _name(subject: str, tracked: Tracked) -> str:
    return f"tracked {subject} {letters(tracked.folder.encode(), 20)}"
