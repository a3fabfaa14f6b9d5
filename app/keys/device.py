"""The keys that need no passphrase are in the system keyring or, if the user chose it, in an owner-only file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field, ValidationError

from muniment.app.keys import system_keyring
from muniment.app.keys.files import alone_in, sync_folder, write_private
from muniment.app.keys.home import Home
from muniment.models.errors import NoKeyring, NoWorkspace, Refused, UpgradeNeeded
from muniment.models.ledger.events import FORMAT
from muniment.models.value import Value

_RECOVER = "run `muniment recover` with your passphrase or recovery code."

_Key = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class KeysLost(NoKeyring):
    def __init__(self, cause: str) -> None:
        super().__init__(cause, f"No memory is lost: {_RECOVER}")


class DeviceKeys(Value):
    """Each key is in hexadecimal."""

    root: _Key
    """This is the founder's public key. It is pinned outside the database that it vouches for."""
    device: _Key = Field(repr=False)
    store: _Key = Field(repr=False)


class Marker(Value):
    format: int
    workspace: str
    keyring_entry: str | None
    """It is None if the keys are in the key file."""
    lineage: str = ""
    """It changes at a restore. Backups of another lineage may hold events that were given up on purpose."""


@contextmanager
def installing(home: Home) -> Iterator[None]:
    """Make a workspace in the block, ending with `save_marker`. An attempt that failed or was killed is swept away."""
    with alone_in(home.path, timeout=0):
        require_empty(home)
        if home.unfinished.exists():
            for part in home.parts():
                part.unlink(missing_ok=True)
        write_private(home.unfinished, b"")
        yield


def give_up(home: Home) -> None:
    """Leave what is in the home to be swept away by the next `installing`."""
    home.marker.touch()
    home.marker.replace(home.unfinished)


def require_empty(home: Home) -> None:
    if home.is_occupied():
        raise Refused(f"There is already a workspace in {home.path}.", "Set MUNIMENT_HOME to make another beside it.")


def save_keys(home: Home, keys: DeviceKeys, keyring_entry: str | None, timeout: float = 60) -> None:
    secret = keys.model_dump_json()
    if keyring_entry is None:
        write_private(home.key_file, secret.encode())
    else:
        remedy = "Unlock or install one, or choose an owner-only key file with --no-keyring."
        system_keyring.put(keyring_entry, secret, timeout, remedy)


def save_marker(home: Home, workspace: str, keyring_entry: str | None, lineage: str = "") -> None:
    marker = Marker(format=FORMAT, workspace=workspace, keyring_entry=keyring_entry, lineage=lineage)
    if home.unfinished.exists():
        write_private(home.unfinished, marker.model_dump_json().encode())
        home.unfinished.replace(home.marker)
        sync_folder(home.path)
    else:
        write_private(home.marker, marker.model_dump_json().encode())


def load_marker(home: Home) -> Marker:
    if not home.is_occupied():
        raise NoWorkspace(f"There is no workspace in {home.path}.", "Open Muniment, or run `muniment init`.")
    try:
        marker = Marker.model_validate_json(home.marker.read_bytes())
    except (ValidationError, FileNotFoundError):
        raise KeysLost(f"{home.marker}, which says where the keys are, is missing or damaged.") from None
    if marker.format > FORMAT:
        raise UpgradeNeeded("This workspace")
    return marker


def load_keys(home: Home, timeout: float) -> DeviceKeys:
    entry = load_marker(home).keyring_entry
    secret: str | bytes | None
    if entry is None:
        secret = home.key_file.read_bytes() if home.key_file.exists() else None
    else:
        secret = system_keyring.get(entry, timeout, f"Unlock it and try again. If it is gone for good, {_RECOVER}")
    try:
        return DeviceKeys.model_validate_json(secret or "")
    except ValidationError:
        where = "the system keyring" if entry else home.key_file
        raise KeysLost(f"This workspace's keys are missing from {where}, or damaged.") from None
