"""Audits, backups and erasures report with these values."""

from muniment.models.instants import Time
from muniment.models.ledger.events import Heads
from muniment.models.value import Value

BACKUP_SUFFIX = ".muniment-backup"


class Audit(Value):
    ok: bool
    problems: tuple[str, ...] = ()
    remedies: tuple[str, ...] = ()
    events: int = 0
    """This many signatures were checked."""
    mendable: bool = False
    """The ledger is sound, and a reviewer's decision can put the problems right."""


class Backup(Value):
    path: str
    taken_at: Time
    events: int


class Checkup(Value):
    at: Time
    audit: Audit


class Health(Value):
    checkup: Checkup | None
    backups: tuple[Backup, ...]
    in_keyring: bool


class Restored(Value):
    workspace: str
    backup: Backup
    replaced: str | None
    """This folder now holds the workspace that was there."""


class SecretsChanged(Value):
    recovery_code: str | None
    stale_backups: tuple[str, ...]
    """The old secret may still open these automatic backups."""


class BackupLabel(Value):
    """This is all that a backup says in the clear."""

    format: int
    workspace: str
    lineage: str
    taken_at: Time
    heads: Heads
    vault: str
    """This is the reviewer's vault file as it stood. Only the passphrase or the recovery code opens it."""


class Remnant(Value):
    """Erased text may live on in this place."""

    where: str
    why: str

    def __str__(self) -> str:
        return f"{self.where}: {self.why}"
