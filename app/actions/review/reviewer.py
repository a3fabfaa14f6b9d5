"""These actions create a workspace, and unlock the key with which a person decides."""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from muniment.app.actions.workspace import Workspace, World
from muniment.app.governance.authority import ROSTER
from muniment.app.keys.device import DeviceKeys, installing, require_empty, save_keys, save_marker
from muniment.app.keys.home import Home
from muniment.app.keys.vault import Secrets, Vault
from muniment.app.ledger.events import workspace_id
from muniment.app.ledger.signatures import Signer
from muniment.models.errors import Locked
from muniment.models.ledger.events import EventType
from muniment.models.ledger.facts import Keyed, Named


@dataclass(frozen=True)
class Reviewer:
    """A reviewer holds an unlocked key. It exists only in memory, so dropping it locks."""

    workspace: Workspace
    name: str
    signer: Signer


def create_workspace(
    home: Home, name: str, passphrase: str, *, use_keyring: bool, world: World | None = None
) -> tuple[Reviewer, str]:
    """Make a new workspace. Return its owner, unlocked, and the recovery code, which is never shown again."""
    world = world or World()
    require_empty(home)
    named = Named.parse({"name": name})
    seed = world.entropy(32)
    signer = Signer(seed)
    keys = DeviceKeys(root=signer.key, device=world.entropy(32).hex(), store=world.entropy(32).hex())
    vault, recovery_code = Vault.create(Secrets(root=keys.root, reviewer=seed.hex(), store=keys.store), passphrase)
    entry = keyring_entry(keys) if use_keyring else None

    with installing(home), ExitStack() as unless_ready:
        save_keys(home, keys, entry)
        vault.save(home)
        workspace = unless_ready.enter_context(closing(Workspace(home, keys, world)))
        with workspace.writing() as change:
            device = Keyed(device=workspace.device.key)
            change.append(EventType.WORKSPACE_FOUNDED, [ROSTER], device, named, reviewer=signer)
        save_marker(home, workspace.id, entry)
        unless_ready.pop_all()
    return Reviewer(workspace, named.name, signer), recovery_code


def keyring_entry(keys: DeviceKeys) -> str:
    """Name an entry for each device key, so that two homes of one workspace can share a keyring."""
    return f"{workspace_id(keys.root)} {Signer(bytes.fromhex(keys.device)).key[:16]}"


def unlock(workspace: Workspace, passphrase: str) -> Reviewer:
    """The recovery code works in place of the passphrase."""
    signer = Signer(bytes.fromhex(Vault.load(workspace.home).open(passphrase).reviewer))
    with workspace.reading() as view:
        roster = view.roster
    member = roster.members.get(signer.key)
    if member is None:
        raise Locked("Your key is not a member's of this workspace.", "Ask its owner to admit you, then sync.")
    if signer.key in roster.cuts and (waiting := next_vault(workspace.home)).exists():
        waiting.replace(workspace.home.vault)
        return unlock(workspace, passphrase)
    return Reviewer(workspace, member.name, signer)


def next_vault(home: Home) -> Path:
    """This file holds a new reviewer key until the ledger does. `unlock` finishes a rotation that was cut off."""
    return home.vault.with_suffix(".next")
