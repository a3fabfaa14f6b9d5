"""A session holds the state of one sync: what this device remembers of the mirror, and what it finds there."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from muniment.app.actions.workspace import Workspace
from muniment.app.ledger import age
from muniment.app.mirror.files import KEYS, TIP, Layout, parse_indexed, unpack
from muniment.app.mirror.keyrings import open_keyring
from muniment.app.mirror.storage import Storage
from muniment.app.store import mirrored
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.ledger.events import Event, Head, Lane
from muniment.models.mirror import Bookmarks, Cursor, Harm, Keyring, MirrorDamaged, Problem, Tip
from muniment.models.progress import Progress


class SyncSession:
    def __init__(self, workspace: Workspace, storage: Storage, progress: Progress) -> None:
        self.workspace = workspace
        self.storage = storage
        self.progress = progress
        with workspace.writing(despite_newer=True) as change:
            self.writer = change.own_chain(Lane.INTAKE).partition("-")[2]
            self.bookmarks = mirrored.bookmarks(change)
            self.keyrings = mirrored.keyrings(change)
        self.device_identity = age.device_identity(workspace.keys.device)
        self.identities = self._identities()
        self.problems: list[Problem] = []
        self.unopened: list[str] = []
        """These files are intact, but are under a team key that this device lacks."""

    @property
    def layout(self) -> Layout:
        return Layout(self.workspace.id, self.bookmarks.generation)

    def cursor(self, writer: str) -> Cursor:
        return self.bookmarks.cursors.get(writer) or Cursor()

    def look(self) -> None:
        """Read the index, and whichever keyrings and tips have changed. The cost does not grow with the ledger."""
        self.problems, self.unopened = [], []
        tags = self.storage.index(self.layout.index)
        listed = {name: entry for name in tags if (entry := parse_indexed(name))}
        newest = max((entry.generation for entry in listed.values()), default=0)
        if newest > self.bookmarks.generation:
            self.bookmarks = Bookmarks(generation=newest)
        present = {name: entry for name, entry in listed.items() if entry.generation == self.bookmarks.generation}
        tips = {self.layout.indexed(TIP, writer): cursor.tag for writer, cursor in self.bookmarks.cursors.items()}
        remembered = self.bookmarks.keyring_tags | tips
        for name in remembered.keys() - present.keys():
            self.problems.append(Problem(harm=Harm.ROLLED_BACK, file=name, detail="was there before, and is missing"))
        changed = sorted(name for name in present if tags[name] != remembered.get(name))
        files = self.storage.get(changed)
        for name in (name for name in changed if present[name].kind == KEYS):
            self._read_keyring(name, files.get(name), tags[name])
        for name in (name for name in changed if present[name].kind == TIP):
            self._read_tip(name, files.get(name), present[name].id, tags[name])

    @contextmanager
    def noting(self, name: str) -> Iterator[None]:
        """Record a file that is damaged, or that we have no key for. That ends the block, and not the sync."""
        try:
            yield
        except MirrorDamaged as damage:
            self.problems += damage.problems
        except age.NotForUs:
            self.unopened.append(name)

    def move(self, writer: str, events: Iterable[Event] = (), **cursor: object) -> None:
        """Move a writer's cursor, past events that are now both here and in the mirror."""
        heads = dict(self.bookmarks.heads)
        for event in events:
            head = Head(event.header.seq, event.id)
            heads[event.header.chain] = max(head, heads.get(event.header.chain, head))
        cursors = self.bookmarks.cursors | {writer: self.cursor(writer).but(**cursor)}
        self.bookmarks = self.bookmarks.but(heads=heads, cursors=cursors)

    def supplied(self, events: Iterable[Event]) -> None:
        """Note that these events are in the mirror with their bodies, so that nobody sends them again."""
        ids = {event.id for event in events if event.body}
        for writer, cursor in self.bookmarks.cursors.items():
            if writer != self.writer and not ids.isdisjoint(cursor.wanted):
                self.move(writer, wanted=tuple(each for each in cursor.wanted if each not in ids))

    def hold(self, keyrings: dict[str, Keyring]) -> None:
        self.keyrings = keyrings
        self.identities = self._identities()
        with self.workspace.writing(despite_newer=True) as change:
            mirrored.keep_keyrings(change, keyrings)

    def tag_keyring(self, name: str, tag: str) -> None:
        self.bookmarks = self.bookmarks.but(keyring_tags=self.bookmarks.keyring_tags | {name: tag})

    @contextmanager
    def saving(self) -> Iterator[WriteTransaction]:
        """Open a transaction that the bookmarks commit with, so that they never run ahead of the ledger."""
        before = self.bookmarks
        try:
            with self.workspace.writing(despite_newer=True) as change:
                yield change
                mirrored.keep_bookmarks(change, self.bookmarks)
        except BaseException:
            self.bookmarks = before
            raise

    def _identities(self) -> list[age.Identity]:
        secrets = dict.fromkeys(secret for keyring in reversed(self.keyrings.values()) for secret in keyring.secrets)
        return [age.identity_of(secret) for secret in secrets]

    def _read_keyring(self, name: str, data: bytes | None, tag: str) -> None:
        try:
            keyring = open_keyring(name, data, self.device_identity)
        except MirrorDamaged as damage:
            self.problems += damage.problems
            return
        except age.NotForUs:
            pass  # It is from before this device was admitted.
        else:
            self.hold(self.keyrings | {name: keyring})
        self.tag_keyring(name, tag)

    def _read_tip(self, name: str, data: bytes | None, writer: str, tag: str) -> None:
        with self.noting(name):
            tip, known = unpack(Tip, name, data, self.identities), self.cursor(writer).known
            if tip.count < known:
                detail = f"counts {tip.count:,} segments, where it once counted {known:,}"
                self.problems.append(Problem(harm=Harm.ROLLED_BACK, file=name, detail=detail))
            else:
                self.move(writer, known=tip.count, tag=tag, wanted=tip.wanted)
