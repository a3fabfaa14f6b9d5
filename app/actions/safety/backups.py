"""A person asks for these backups. They need no passphrase: the vault goes in still locked."""

from contextlib import suppress
from pathlib import Path

from muniment.app.actions.safety.backup_store import described
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.app.store.safety.archive import label_of
from muniment.models.errors import Damaged, MunimentError, Refused
from muniment.models.instants import Instant
from muniment.models.safety import BACKUP_SUFFIX, Backup

BACKUPS_ELSEWHERE = "backups elsewhere"
"""This setting says by path when each was taken, so that an erasure can name those that it cannot reach."""


def back_up(workspace: Workspace, path: Path | None = None) -> Backup:
    """Without a path, it joins the automatic ones."""
    now = workspace.world.clock()
    if path is None:
        return workspace.backups.add(now)
    path = path.absolute()
    _require_replaceable(path)
    backup = workspace.backups.write(path, now)
    with suppress(MunimentError):  # A full or read-only home is just when a backup is wanted.
        note_elsewhere(workspace, backup)
    return backup


def note_elsewhere(workspace: Workspace, backup: Backup) -> None:
    with workspace.writing() as change:
        noted: dict[str, Instant] = change.settings.get(BACKUPS_ELSEWHERE, {})
        change.settings.put(BACKUPS_ELSEWHERE, {**noted, backup.path: max(backup.taken_at, change.now)})


def automatic_backups(home: Home) -> list[Backup]:
    """Return the readable ones, newest first. This needs no key, so it works when nothing else does."""
    backups = []
    for path in home.backups.glob(f"*{BACKUP_SUFFIX}"):
        with suppress(MunimentError):
            backups.append(described(path, label_of(path)))
    return sorted(backups, key=lambda backup: (backup.taken_at, backup.events), reverse=True)


def _require_replaceable(path: Path) -> None:
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.", "Make it, or choose another.")
    if path.is_dir():
        raise Refused(f"{path} is a folder.", f"Name a file, such as {path / ('memory' + BACKUP_SUFFIX)}.")
    if path.exists() and path.stat().st_size:
        try:
            label_of(path)
        except Damaged:
            raise Refused(f"{path} exists, and is not a backup.", "Choose another name, or remove it.") from None
