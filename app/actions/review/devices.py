"""These actions add and remove one's own devices. They share one reviewer key, so together they are one person."""

import platform
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from muniment.app.actions.review.members import create_team, record_membership
from muniment.app.actions.review.recover import fresh_keys
from muniment.app.actions.review.reviewer import Reviewer, keyring_entry
from muniment.app.actions.team import devices
from muniment.app.actions.team.sync import mirror_url, reaching, sync
from muniment.app.actions.workspace import Workspace, World
from muniment.app.governance.authority import ROSTER
from muniment.app.governance.joining import consents
from muniment.app.keys.device import installing, require_empty, save_keys, save_marker
from muniment.app.keys.home import Home
from muniment.app.keys.vault import Vault
from muniment.app.ledger.signatures import Signer
from muniment.app.mirror import invitations
from muniment.app.mirror.storage import connect, locate
from muniment.app.store import mirrored
from muniment.app.store.memories.contributions import chains_signed_by
from muniment.models.errors import BadInput, MunimentError, Refused, Unavailable
from muniment.models.instants import DAY
from muniment.models.ledger.events import EventType
from muniment.models.ledger.facts import Named
from muniment.models.progress import Progress, silent
from muniment.models.team.devices import DEVICES, Device, Invited, PrivateSync
from muniment.models.team.membership import Authorised, Cut, DeviceRemoved


def invite_device(
    reviewer: Reviewer, url: str | None = None, *, name: str = "", progress: Progress = silent
) -> Invited:
    """Bring the mirror up to date, and leave an invitation there. `url` is needed only for the first other device."""
    workspace = reviewer.workspace
    stored = mirror_url(workspace)
    if url and locate(url) != stored:
        stored = create_team(reviewer, url)
    if stored is None:
        raise BadInput("Your devices need a mirror to meet at.", "Give a folder, a git URL or s3://BUCKET/PREFIX.")
    _name_this_device(workspace, name)
    sync(workspace, progress=progress)
    with workspace.reading() as view:
        keyrings, expires_at = mirrored.keyrings(view), view.wall + DAY
    code = invitations.new_code(workspace.world.entropy(32))
    with reaching(workspace, stored) as storage:
        invitations.leave(storage, code, Vault.load(workspace.home).text(), keyrings, reviewer.signer.key, expires_at)
    return Invited(mirror=stored, code=code, expires_at=expires_at)


def join_as_own_device(
    home: Home,
    url: str,
    code: str,
    passphrase: str,
    *,
    use_keyring: bool,
    name: str = "",
    world: World | None = None,
    progress: Progress = silent,
) -> str:
    """Make a workspace in an empty home from an invitation, fill it from the mirror, and return its id."""
    world = world or World()
    require_empty(home)
    url, name = locate(url), name and Named.parse({"name": name}).name
    with TemporaryDirectory() as cache:
        invitation = invitations.fetch(connect(url, Path(cache, "clone.git")), code, world.clock())
    vault = Vault.read(invitation.vault, Path(url))
    secrets = vault.open(passphrase)
    signer, keys = Signer(bytes.fromhex(secrets.reviewer)), fresh_keys(secrets, world)
    entry = keyring_entry(keys) if use_keyring else None

    with installing(home):
        save_keys(home, keys, entry)
        vault.save(home)
        with closing(Workspace(home, keys, world)) as workspace, workspace.writing() as change:
            change.settings.put(mirrored.URL, url)
            mirrored.keep_keyrings(change, invitations.keyrings_in(invitation, secrets.reviewer))
            authorised = Authorised(device=workspace.device.key, consents=consents(signer.key, workspace.device))
            change.append(EventType.DEVICE_AUTHORISED, [ROSTER], authorised, reviewer=signer)
        save_marker(home, workspace.id, entry)
    try:
        with closing(Workspace(home, keys, world)) as workspace:
            with reaching(workspace, url) as storage:
                invitations.use_up(storage, invitation)
            sync(workspace, progress=progress)
            _name_this_device(workspace, name)
            sync(workspace)
    except MunimentError as failure:
        raise Unavailable(
            f"This device is set up, but its first sync failed. {failure.cause}", failure.remedy
        ) from None
    return workspace.id


def remove_device(reviewer: Reviewer, name: str) -> Device:
    """Revoke one of one's other devices. What this device has of it goes on counting, and the mirror's key changes."""
    workspace = reviewer.workspace
    with workspace.writing() as change:
        device = devices.find_device(change, workspace.device.key, name)
        if device.this:
            raise Refused("A device cannot remove itself.", "Remove it from one of your other devices.")
        removed = DeviceRemoved(device=device.id, cut=Cut(heads=chains_signed_by(change, {device.id})))
        record_membership(change, reviewer, EventType.DEVICE_REMOVED, removed)
        if device.id not in change.roster.cuts:
            raise Refused(
                "Your key has been removed from the team, or replaced.", "Use a device with your present key."
            )
        return device


def set_private_sync(reviewer: Reviewer, *, on: bool) -> None:
    """Choose, for all of one's devices, whether private memory travels between them."""
    with reviewer.workspace.writing() as change:
        choices = devices.private_sync_choices(change, change.writer.device.key)
        if ({choice.on for choice in choices.values()} or {False}) != {on}:
            chosen = PrivateSync(on=on, after=tuple(sorted(choices)))
            change.append(EventType.PRIVATE_SYNC_SET, [DEVICES], chosen, reviewer=reviewer.signer)


def _name_this_device(workspace: Workspace, name: str) -> None:
    """Without a name, a device keeps the one that it has, or takes its host's."""
    key = workspace.device.key
    with workspace.writing() as change:
        had = devices.find_device(change, key, key).name
        wanted = name or (platform.node().partition(".")[0] if key.startswith(had) else "") or had
        if wanted != had:
            change.append(EventType.DEVICE_NAMED, [DEVICES], body=Named.parse({"name": wanted}))
