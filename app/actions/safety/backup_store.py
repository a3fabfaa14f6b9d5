"""This module writes backups, and keeps the folder of those that Muniment takes, rotates and scrubs by itself."""

import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from muniment.app.governance.retention import worth_keeping
from muniment.app.keys.device import load_marker
from muniment.app.keys.files import alone_in, replacing
from muniment.app.keys.home import Home
from muniment.app.ledger.events import exhibit
from muniment.app.store.database import Database
from muniment.app.store.packets.verified_reader import within
from muniment.app.store.safety import archive
from muniment.models.errors import Damaged, Refused, UpgradeNeeded
from muniment.models.instants import Instant, to_datetime
from muniment.models.ledger.events import FORMAT, Event
from muniment.models.safety import BACKUP_SUFFIX, Backup, BackupLabel

_COPY = "ledger.db"
_STAMP = "%Y%m%dT%H%M%SZ"
_KEPT_FROM_UPGRADES = 3
_LOCK_TIMEOUT = 120


@dataclass(frozen=True)
class BackupStore:
    """It reads no projection, so it works on a database of any schema."""

    home: Home
    database: Database
    workspace: str

    @property
    def can_back_up(self) -> bool:
        """A server member has no vault, so nothing could open its backups. The mirror holds what it knows."""
        return self.home.vault.exists() and self.home.has_workspace()

    def files(self, kind: str = "*") -> list[Path]:
        """Return the backups' files, oldest first."""
        return sorted(
            self.home.backups.glob(f"{self.workspace[:10]}_{'[0-9]' * 8}T{'[0-9]' * 6}Z_{kind}{BACKUP_SUFFIX}")
        )

    def has_one_of(self, day: Instant) -> bool:
        return any(_taken(path).date() == to_datetime(day).date() for path in self.files())

    def write(self, path: Path, now: Instant) -> Backup:
        """Write a backup anywhere. It needs no room in the home, whose disk may be the one that is full."""
        with tempfile.TemporaryDirectory(prefix=".muniment-", dir=path.parent) as beside:
            return self._write(path, now, Path(beside, _COPY))

    def add(self, now: Instant, *, before_upgrade: bool = False) -> Backup:
        """Older ones go only once the new one is safely on the disk."""
        kind = "upgrade" if before_upgrade else "auto"
        name = f"{self.workspace[:10]}_{to_datetime(now):{_STAMP}}_{kind}{BACKUP_SUFFIX}"
        with scratch_folder(self.home) as scratch:
            backup = self._write(self.home.backups / name, now, scratch / _COPY)
            automatic = {_taken(path): path for path in self.files("auto")}
            surplus = [automatic[taken] for taken in automatic.keys() - worth_keeping(automatic)]
            for path in (*surplus, *self.files("upgrade")[:-_KEPT_FROM_UPGRADES]):
                if path.name != name:
                    path.unlink()
        return backup

    def erase(self, events: Collection[Event], tombstones: Collection[Event]) -> list[Path]:
        """Take these bodies out of every backup. Return those that could not be read."""
        ids, shown = [event.id for event in events], list(map(exhibit, tombstones))

        def scrubbed(path: Path, label: BackupLabel, copy: Path) -> BackupLabel | None:
            if not any(within(label.heads, event) for event in events):
                return None
            archive.unpack(path, copy)
            return label if archive.erase_in(self.database, copy, ids, shown) else None

        return self._revise(scrubbed)

    def renew_vaults(self, relock: Callable[[str, Path], str]) -> list[Path]:
        """Replace the vault in every backup. Return those that could not be read."""

        def renewed(path: Path, label: BackupLabel, copy: Path) -> BackupLabel:
            archive.unpack(path, copy)
            return label.but(vault=relock(label.vault, path))

        return self._revise(renewed)

    def _write(self, path: Path, now: Instant, copy: Path) -> Backup:
        if not self.can_back_up:
            raise Refused("This workspace has no reviewer's vault to lock a backup with.", "Back up a reviewer's.")
        label = BackupLabel(
            format=FORMAT,
            workspace=self.workspace,
            lineage=load_marker(self.home).lineage,
            taken_at=now,
            heads=archive.copy_out(self.database, copy),
            vault=self.home.vault.read_text(encoding="utf-8", errors="replace"),
        )
        with replacing(path) as file:
            archive.pack(file, label, copy)
        return described(path, label)

    def _revise(self, revised: Callable[[Path, BackupLabel, Path], BackupLabel | None]) -> list[Path]:
        unreadable = []
        with scratch_folder(self.home) as scratch:
            copy = scratch / _COPY
            for path in self.files():
                try:
                    if label := revised(path, archive.label_of(path), copy):
                        with replacing(path) as file:
                            archive.pack(file, label, copy)
                except (Damaged, UpgradeNeeded):
                    unreadable.append(path)
        return unreadable


@contextmanager
def scratch_folder(home: Home) -> Iterator[Path]:
    """Yield an empty folder for working copies. What a killed process left goes first: it may hold erased text."""
    scratch = home.backups / "unfinished"
    with alone_in(home.backups, _LOCK_TIMEOUT):
        shutil.rmtree(scratch, ignore_errors=True)
        for leftover in home.backups.glob(f".*{BACKUP_SUFFIX}.*"):
            leftover.unlink()
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch)


def described(path: Path, label: BackupLabel) -> Backup:
    return Backup(path=str(path), taken_at=label.taken_at, events=sum(head.seq for head in label.heads.values()))


def _taken(path: Path) -> datetime:
    return datetime.strptime(path.name.split("_")[1], _STAMP).replace(tzinfo=UTC)
