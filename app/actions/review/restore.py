"""This module makes a workspace from a backup. It is built and checked to one side, so a failure costs nothing."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from muniment.app.actions.review.recover import authorise_device, fresh_keys, reviewer_of
from muniment.app.actions.review.reviewer import Reviewer, keyring_entry
from muniment.app.actions.review.transaction import review_transaction
from muniment.app.actions.safety.audit import rebuild
from muniment.app.actions.safety.backup_store import described, scratch_folder
from muniment.app.actions.safety.backups import note_elsewhere
from muniment.app.actions.safety.erasure import scrub
from muniment.app.actions.workspace import Workspace, World
from muniment.app.keys.device import give_up, installing, save_keys, save_marker
from muniment.app.keys.home import Home
from muniment.app.keys.vault import Secrets, Vault
from muniment.app.ledger.events import admit
from muniment.app.store.packets.verified_reader import check_once
from muniment.app.store.safety import archive, inspection
from muniment.models.errors import Damaged, MunimentError, Refused, Unavailable
from muniment.models.instants import local
from muniment.models.ledger.events import Event, EventType, Exhibit
from muniment.models.progress import Progress, silent
from muniment.models.safety import Restored

_CLOSE_OTHERS = "Close Muniment's window and the agents that are connected to it, then try again."


def require_room(home: Home, *, replace: bool) -> None:
    if home.is_occupied() and not replace:
        raise Refused(
            f"There is already a workspace in {home.path}.",
            "Add --replace to set it aside, or set MUNIMENT_HOME to restore beside it.",
        )


def restore(
    home: Home,
    file: Path,
    secret: str,
    *,
    use_keyring: bool,
    replace: bool = False,
    new_passphrase: str | None = None,
    world: World | None = None,
    progress: Progress = silent,
) -> Restored:
    """`secret` is the passphrase that the backup was taken under, or the recovery code."""
    require_room(home, replace=replace)
    world = world or World()
    label = archive.label_of(file)
    backup = described(file.absolute(), label)
    vault = Vault.read(label.vault, file)
    secrets = vault.open(secret)
    if new_passphrase is not None:
        vault = vault.with_passphrase(secret, new_passphrase)
    keys = fresh_keys(secrets, world)
    entry = keyring_entry(keys) if use_keyring else None

    home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    with scratch_folder(home) as scratch:
        staged = Home(scratch)
        save_keys(staged, keys, entry)
        vault.save(staged)
        with closing(Workspace(staged, keys, world)) as workspace:
            _fill(workspace, file, secrets, _tombstones_at(home, world) if replace else [], progress)
            if file.resolve().parent != home.backups.resolve():
                note_elsewhere(workspace, backup)
        making_room = _setting_aside(home, world) if replace and home.is_occupied() else nullcontext()
        with making_room as set_aside, installing(home):
            for part in filter(Path.exists, staged.parts()):
                part.replace(home.path / part.name)
            save_marker(home, workspace.id, entry, lineage=workspace.device.key[:16])
    return Restored(workspace=workspace.id, backup=backup, replaced=set_aside)


def _tombstones_at(home: Home, world: World) -> list[Event]:
    """Return the erasures of the workspace that is about to be replaced. One that cannot be read has none."""
    with suppress(MunimentError), Workspace.open(home, world) as old, old.reading() as view:
        about_erased = view.ledger.about(*inspection.erased_ids(view.db))
        return [check_once(each) for each in about_erased if each.type == EventType.MEMORY_ERASED]
    return []


def _fill(workspace: Workspace, file: Path, secrets: Secrets, tombstones: list[Event], progress: Progress) -> None:
    copy = workspace.home.path / "ledger.db"
    archive.unpack(file, copy)
    try:
        archive.copy_in(workspace.database, copy)
        rebuild(workspace, progress)
    except Damaged:
        raise Damaged(f"The ledger in {file} is damaged.", "Try another backup.") from None
    reviewer = reviewer_of(workspace, secrets)
    authorise_device(reviewer)
    with suppress(Refused):  # A member who may not erase gets the tombstones at the next sync.
        _renew_tombstones(reviewer, tombstones)
    scrub(workspace)


def _renew_tombstones(reviewer: Reviewer, of_the_replaced: list[Event]) -> None:
    """What was erased after the backup was taken stays erased, and needs a tombstone on the chains that go on."""
    with review_transaction(reviewer) as review:
        change = review.change
        shown: list[object] = change.settings.get(archive.LATER_TOMBSTONES, [])
        for tombstone in (*(admit(Exhibit.model_validate(each)) for each in shown), *of_the_replaced):
            counts = tombstone.type == EventType.MEMORY_ERASED and change.roster.permits(tombstone)
            if counts and (memory := change.memory(tombstone.subject)) and not memory.erased:
                review.sign(EventType.MEMORY_ERASED, [memory.id])
        change.settings.remove(archive.LATER_TOMBSTONES)


@contextmanager
def _setting_aside(home: Home, world: World) -> Iterator[str]:
    """Yield the folder that now holds the old workspace, whole. If the block fails, that workspace is put back."""
    _require_closed(home)
    home.replaced.mkdir(mode=0o700, exist_ok=True)
    old = Home(Path(tempfile.mkdtemp(prefix=local(world.clock(), "%Y-%m-%d-"), dir=home.replaced)))
    for part in filter(Path.exists, home.parts()):
        (old.path / part.name).hardlink_to(part)
    give_up(home)  # This is one step, so that a kill leaves the workspace whole in one place or the other.
    try:
        yield str(old.path)
    except (OSError, Unavailable) as error:
        _put_back(old, home)
        why = error.cause if isinstance(error, Unavailable) else f"A file could not be replaced ({error.strerror})."
        raise Unavailable(f"{why} Nothing was changed.", _CLOSE_OTHERS) from None
    shutil.rmtree(home.path / "seeds", ignore_errors=True)  # The restored workspace would never expire them.


def _require_closed(home: Home) -> None:
    """Windows refuses to rename a file that a program has open, even to its own name. Elsewhere this does nothing."""
    try:
        if home.database.exists():
            home.database.replace(home.database)
    except PermissionError:
        raise Unavailable("Another program has the workspace open. Nothing was changed.", _CLOSE_OTHERS) from None


def _put_back(old: Home, home: Home) -> None:
    for kept, part in zip(old.parts(), home.parts(), strict=True):
        if not (kept.exists() and part.exists() and kept.samefile(part)):
            part.unlink(missing_ok=True)
            if kept.exists():
                part.hardlink_to(kept)
    home.unfinished.unlink(missing_ok=True)
    shutil.rmtree(old.path, ignore_errors=True)
