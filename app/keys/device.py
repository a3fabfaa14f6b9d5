"""The keys that work without a person: in the system keyring or, if the user chose it, in an owner-only file."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from pydantic import Field, ValidationError

from muniment.app.keys.files import write_private
from muniment.app.keys.home import Home
from muniment.models.errors import Damaged, NoKeyring, NoWorkspace, UpgradeNeeded
from muniment.models.events import FORMAT
from muniment.models.value import Value

SERVICE = "muniment"
_RECOVER = "Run `muniment recover` to restore them with your passphrase or recovery code."

T = TypeVar("T")


class DeviceKeys(Value):
    """In hexadecimal."""

    root: str
    """The founder's public key, pinned outside the database that it vouches for."""
    device: str = Field(repr=False)
    store: str = Field(repr=False)


class Marker(Value):
    format: int
    workspace: str
    keyring_entry: str | None
    """None if the keys are in the key file."""


def save_keys(home: Home, keys: DeviceKeys, keyring_entry: str | None, patience: float = 60) -> None:
    secret = keys.model_dump_json()
    if keyring_entry is None:
        write_private(home.key_file, secret.encode())
        return
    import keyring

    remedy = "Unlock or install one, or choose an owner-only key file with --no-keyring."
    ask_keyring(lambda: keyring.set_password(SERVICE, keyring_entry, secret), patience, remedy)
    if ask_keyring(lambda: keyring.get_password(SERVICE, keyring_entry), patience, remedy) != secret:
        raise NoKeyring("The system keyring did not keep the keys.", remedy)


def save_marker(home: Home, workspace: str, keyring_entry: str | None) -> None:
    marker = Marker(format=FORMAT, workspace=workspace, keyring_entry=keyring_entry)
    write_private(home.marker, marker.model_dump_json().encode())


def load_marker(home: Home) -> Marker:
    if not home.has_workspace():
        raise NoWorkspace(f"There is no workspace in {home.path}.", "Open Muniment, or run `muniment init`.")
    try:
        marker = Marker.model_validate_json(home.marker.read_bytes())
    except ValidationError:
        raise Damaged(f"{home.marker} cannot be read.", _RECOVER) from None
    if marker.format > FORMAT:
        raise UpgradeNeeded("This workspace")
    return marker


def load_keys(home: Home, patience: float) -> DeviceKeys:
    entry = load_marker(home).keyring_entry
    secret: str | bytes | None
    if entry is None:
        secret = home.key_file.read_bytes() if home.key_file.exists() else None
    else:
        import keyring

        secret = ask_keyring(lambda: keyring.get_password(SERVICE, entry), patience, "Unlock it, then try again.")
    try:
        return DeviceKeys.model_validate_json(secret or "")
    except ValidationError:
        where = "the system keyring" if entry else home.key_file
        raise NoKeyring(f"This workspace's keys are locked away or missing from {where}.", _RECOVER) from None


def ask_keyring(call: Callable[[], T], patience: float, remedy: str) -> T:
    """A locked keyring can block for ever on a prompt, so it is asked from a thread that may be abandoned."""
    answer: Future[T] = Future()

    def run() -> None:
        try:
            answer.set_result(call())
        except Exception as error:  # Each back end raises its own.
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return answer.result(patience)
    except TimeoutError:
        raise NoKeyring("The system keyring is locked, and did not answer.", remedy) from None
    except Exception as error:
        raise NoKeyring(f"The system keyring is locked or absent ({type(error).__name__}).", remedy) from None
