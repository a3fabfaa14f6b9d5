"""An open workspace holds the store, this device's key, and the clock and randomness that actions use."""

import logging
import platform
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Self, TypeVar, cast

from muniment.app.actions.postponed_writes import PostponedWrites
from muniment.app.actions.safety.backup_store import BackupStore
from muniment.app.actions.safety.routine_backup import RoutineBackup
from muniment.app.governance.authority import ROSTER, Roster
from muniment.app.keys.device import DeviceKeys, load_keys
from muniment.app.keys.home import Home
from muniment.app.ledger.encoding import digest
from muniment.app.ledger.events import workspace_id
from muniment.app.ledger.signatures import Signer
from muniment.app.store import schema
from muniment.app.store.database import RESTORE, Busy, Database
from muniment.app.store.heard_phrases import HeardPhrases
from muniment.app.store.ledger import Ledger
from muniment.app.store.packets.corpus_cache import CorpusCache
from muniment.app.store.packets.verified_reader import roster_at
from muniment.app.store.postponed_transaction import PostponedTransaction
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import Entropy, Installation, WriteTransaction
from muniment.models.errors import Damaged, MunimentError
from muniment.models.instants import Instant
from muniment.models.ledger.events import Heads
from muniment.models.progress import Progress, silent

T = TypeVar("T")

_PROMPTLY = 0.5
"""An agent's write waits for the lock for this many seconds."""


@dataclass(frozen=True)
class World:
    """It holds all that the ledger does not determine. Tests and simulations supply their own."""

    clock: Callable[[], Instant] = lambda: time.time_ns() // 1_000_000
    entropy: Entropy = secrets.token_bytes


class Workspace:
    """Threads may share it, since each transaction has a connection to itself."""

    def __init__(self, home: Home, keys: DeviceKeys, world: World | None = None, timeout: float = 30) -> None:
        self.home = home
        self.keys = keys
        self.world = world or World()
        self.id = workspace_id(keys.root)
        self.device = Signer(bytes.fromhex(keys.device))
        self.database = Database(home.database, bytes.fromhex(keys.store), timeout)
        self.backups = BackupStore(home, self.database, self.id)
        self._routine_backup = RoutineBackup(self.backups)
        self.heard = HeardPhrases(home.path / "heard", bytes.fromhex(keys.store))
        self.corpus_cache = CorpusCache()
        self._caches: dict[type, object] = {}
        self._postponed = PostponedWrites(home.path / "postponed", bytes.fromhex(keys.device))
        self._roster: tuple[list[str], Roster] | None = None
        self._first_found: Heads | None = None
        if schema.is_behind(self.database):
            if not schema.is_new(self.database) and self.backups.can_back_up:
                self.backups.add(self.world.clock(), before_upgrade=True)
            schema.migrate(self.database, keys.root)
        place = f"{platform.node()} {home.database.resolve()} {home.database.stat().st_ino} {self.device.key}"
        self._installation = Installation(
            self.id, self.device, digest(place.encode(errors="replace")), self.world.entropy, self.heard
        )

    @classmethod
    def open(cls, home: Home | None = None, world: World | None = None, timeout: float = 30) -> Self:
        """`timeout` is how many seconds to wait for the keyring, or for another writer."""
        home = home or Home.default()
        keys = load_keys(home, timeout)
        if not home.database.exists() or not home.database.stat().st_size:
            raise Damaged(f"{home.database} is missing or empty.", RESTORE)
        workspace = cls(home, keys, world, timeout)
        workspace.take_in_postponed()
        return workspace

    @contextmanager
    def reading(self) -> Iterator[ReadTransaction]:
        with self.database.transaction(write=False) as connection:
            schema.require_current(connection)
            yield ReadTransaction(connection, self.world.clock(), self._roster_of)

    @contextmanager
    def writing(
        self, progress: Progress = silent, *, despite_newer: bool = False, timeout: float | None = None
    ) -> Iterator[WriteTransaction]:
        """Everything in the block is committed durably, or none of it.

        An event from a newer release stops writing. `despite_newer` is for what may lift that stop: removing the
        member who signed the event, and receiving such a removal.
        """
        with self.database.transaction(write=True, timeout=timeout) as connection:
            schema.require_current(connection)
            change = WriteTransaction(connection, self.world.clock(), self._roster_of, self._installation)
            if not despite_newer:
                change.ledger.require_understood()
            if self._first_found is None:
                self._first_found = change.ledger.snapshot()
            taken_in = self._postponed.take_in(change)
            change.progress = progress
            yield change
            change.finish()
        self._postponed.remove(taken_in)
        self.take_in_postponed()

    @contextmanager
    def writing_promptly(self) -> Iterator[WriteTransaction]:
        """Write for an agent, which must not wait for a long write. This is as durable as `writing`.

        If another writer keeps the lock, the block's events reach the database only once that writer has finished.
        """
        with ExitStack() as stack:
            try:
                change = stack.enter_context(self.writing(timeout=0 if self._postponed.files() else _PROMPTLY))
            except Busy:
                change = stack.enter_context(self._postponing())
            yield change

    def take_in_postponed(self) -> None:
        """Take in the postponed writes if that can be done at once. Whoever holds the lock does it otherwise."""
        if self._postponed.files():
            with suppress(MunimentError), self.writing(timeout=0):
                pass

    def cache(self, kind: type[T]) -> T:
        """Return this workspace's one instance of a cache, which lives as long as the workspace does."""
        return cast(T, self._caches.get(kind) or self._caches.setdefault(kind, kind()))

    def heads(self) -> Heads:
        """Return the heads, which move whenever any process writes an event. This is cheap enough to poll."""
        with self.reading() as view:
            return view.ledger.heads()

    def keep_safe(self) -> None:
        """Anchor the heads, and take the day's backup if it is due. A long-lived process calls this now and then."""
        self._routine_backup.run(self.world.clock())

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        """Work that changed memory ends with safekeeping, whose failure must not look like the work's own."""
        try:
            self.take_in_postponed()
            if failure is None and self._changed_memory():
                self.keep_safe()
        except (MunimentError, OSError) as error:
            logging.getLogger("muniment").warning("muniment: Your work is saved, but not backed up. %s", error)
        finally:
            self.close()

    @contextmanager
    def _postponing(self) -> Iterator[WriteTransaction]:
        """The files are read before the database, so that whatever was taken in meanwhile is found in one of them."""
        with self._postponed.alone(), self.database.afresh() as connection:
            earlier = list(self._postponed.read(self._postponed.files()))
            connection.execute("BEGIN")
            schema.require_current(connection)
            change = PostponedTransaction(connection, self.world.clock(), self._roster_of, self._installation, earlier)
            change.ledger.require_understood()
            yield change
            self._postponed.save(change.written())
        self.take_in_postponed()

    def _changed_memory(self) -> bool:
        if self._first_found is None:
            return False
        with self.reading() as view:
            return view.ledger.snapshot() != self._first_found

    def _roster_of(self, ledger: Ledger) -> Roster:
        ids, cached = ledger.ids_about(ROSTER), self._roster
        if cached is None or cached[0] != ids:
            cached = self._roster = ids, roster_at(ledger, self.keys.root, ledger.heads())
        return cached[1]
