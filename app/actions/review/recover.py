"""These actions let a person back in when the device's keys are lost, and change the secrets that allow that."""

from contextlib import closing

from muniment.app.actions.review.reviewer import Reviewer, keyring_entry
from muniment.app.actions.workspace import Workspace, World
from muniment.app.governance.authority import ROSTER
from muniment.app.governance.joining import consents
from muniment.app.keys.device import DeviceKeys, load_keys, load_marker, save_keys, save_marker
from muniment.app.keys.home import Home
from muniment.app.keys.vault import Secrets, Vault
from muniment.app.ledger.signatures import Signer
from muniment.models.errors import Locked, NoKeyring, NoWorkspace, Unavailable
from muniment.models.ledger.events import EventType
from muniment.models.safety import SecretsChanged
from muniment.models.team.membership import Authorised

_KEYRING_TIMEOUT = 5


def recover(home: Home, secret: str, *, use_keyring: bool, world: World | None = None) -> str:
    """Return the workspace's id. If the keys were not lost after all, they only move to where they are asked for."""
    if not home.is_occupied() or not home.database.exists():
        raise NoWorkspace(f"There is no workspace in {home.path}.", "Run `muniment restore` on a backup.")
    world = world or World()
    secrets = Vault.load(home).open(secret)
    keys = _surviving_keys(home, secrets) or fresh_keys(secrets, world)
    entry = keyring_entry(keys) if use_keyring else None
    with closing(Workspace(home, keys, world)) as workspace:
        if entry:
            save_keys(home, keys, entry)  # Before anything is signed, since this is the step that may be refused.
        authorise_device(reviewer_of(workspace, secrets))
    if not entry:
        save_keys(home, keys, None)
    save_marker(home, workspace.id, entry, _lineage(home))
    if entry:
        home.key_file.unlink(missing_ok=True)
    return workspace.id


def change_secrets(
    workspace: Workspace, secret: str, *, passphrase: str | None = None, recovery_code: bool = False
) -> SecretsChanged:
    """Set a new passphrase, make a new recovery code, or both. `secret` is either of the old ones."""
    vault, code = Vault.load(workspace.home), None
    if passphrase is not None:
        vault, secret = vault.with_passphrase(secret, passphrase), passphrase
    if recovery_code:
        vault, code = vault.with_new_recovery_code(secret)
    relock = vault.relocking(code or secret)
    vault.save(workspace.home)
    try:
        stale = workspace.backups.renew_vaults(lambda text, path: relock(Vault.read(text, path)).text())
    except (OSError, Unavailable):  # The change is made, and its new code must still be shown.
        stale = workspace.backups.files()
    return SecretsChanged(recovery_code=code, stale_backups=tuple(map(str, stale)))


def fresh_keys(secrets: Secrets, world: World) -> DeviceKeys:
    """The vault never holds a device key: a backup must not let two machines sign as one."""
    return DeviceKeys(root=secrets.root, device=world.entropy(32).hex(), store=secrets.store)


def reviewer_of(workspace: Workspace, secrets: Secrets) -> Reviewer:
    signer = Signer(bytes.fromhex(secrets.reviewer))
    with workspace.reading() as view:
        member = None if signer.key in view.roster.cuts else view.roster.members.get(signer.key)
    if member is None:
        raise Locked("Your key is not a member's of this workspace.", "Ask its owner to admit you, and join again.")
    return Reviewer(workspace, member.name, signer)


def authorise_device(reviewer: Reviewer) -> None:
    device = reviewer.workspace.device
    facts = Authorised(device=device.key, consents=consents(reviewer.signer.key, device))
    with reviewer.workspace.writing() as change:
        if device.key not in change.roster.devices:
            change.append(EventType.DEVICE_AUTHORISED, [ROSTER], facts, reviewer=reviewer.signer)


def _surviving_keys(home: Home, secrets: Secrets) -> DeviceKeys | None:
    try:
        keys = load_keys(home, _KEYRING_TIMEOUT)
    except NoKeyring:
        return None
    return keys if (keys.root, keys.store) == (secrets.root, secrets.store) else None


def _lineage(home: Home) -> str:
    try:
        return load_marker(home).lineage
    except NoKeyring:
        return ""
