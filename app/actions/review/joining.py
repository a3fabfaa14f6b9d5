"""This action makes a workspace that will belong to someone else's team."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from muniment.app.actions.review.reviewer import keyring_entry
from muniment.app.actions.team.overview import FINGERPRINT
from muniment.app.actions.workspace import Workspace, World
from muniment.app.governance.joining import fingerprint, write_request
from muniment.app.keys.device import DeviceKeys, installing, require_empty, save_keys, save_marker
from muniment.app.keys.files import write_private
from muniment.app.keys.home import Home
from muniment.app.keys.vault import Secrets, Vault
from muniment.app.ledger.signatures import Signer
from muniment.app.mirror.files import Layout
from muniment.app.mirror.storage import connect, locate
from muniment.app.store import mirrored
from muniment.models.errors import NotFound
from muniment.models.packets.packet import TrustRoot
from muniment.models.team.membership import Applicant
from muniment.models.team.status import Joined


def join(
    home: Home,
    url: str,
    root: TrustRoot,
    name: str,
    passphrase: str | None,
    request: Path,
    *,
    use_keyring: bool,
    world: World | None = None,
) -> Joined:
    """Write the request that an owner admits. Without a passphrase there is no reviewer key: it is a server."""
    world = world or World()
    require_empty(home)
    url = locate(url)
    keys = DeviceKeys(root=root.root, device=world.entropy(32).hex(), store=world.entropy(32).hex())
    seed = keys.device if passphrase is None else world.entropy(32).hex()
    signer, device = Signer(bytes.fromhex(seed)), Signer(bytes.fromhex(keys.device))
    key = None if passphrase is None else signer.key
    applicant = Applicant.parse({"workspace": root.workspace, "name": name, "key": key, "device": device.key})
    secrets = Secrets(root=keys.root, reviewer=seed, store=keys.store)
    vault, recovery_code = (None, None) if passphrase is None else Vault.create(secrets, passphrase)
    _require_team_at(url, root.workspace)
    entry = keyring_entry(keys) if use_keyring else None

    with installing(home):
        save_keys(home, keys, entry)
        if vault:
            vault.save(home)
        with closing(Workspace(home, keys, world)) as workspace, workspace.writing() as change:
            change.settings.put(mirrored.URL, url)
            change.settings.put(FINGERPRINT, fingerprint(applicant))
        write_private(request, write_request(applicant, signer))
        save_marker(home, root.workspace, entry)
    return Joined(workspace=root.workspace, fingerprint=fingerprint(applicant), recovery_code=recovery_code)


def _require_team_at(url: str, workspace: str) -> None:
    with TemporaryDirectory() as cache:
        if not connect(url, Path(cache, "clone.git")).index(Layout(workspace, 1).index):
            raise NotFound(
                f"The mirror at {url} holds nothing of workspace {workspace}.",
                "Check the address and the trust root with the team's owner.",
            )
