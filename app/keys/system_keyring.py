"""The system keyring may be absent, may drop what it is given, and may block for ever on a prompt."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar

from muniment.models.errors import NoKeyring

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "muniment"

T = TypeVar("T")


def get(entry: str, timeout: float, remedy: str) -> str | None:
    import keyring

    return _ask(lambda: keyring.get_password(SERVICE, entry), timeout, remedy)


def put(entry: str, secret: str, timeout: float, remedy: str) -> None:
    if _ask(_is_makeshift, timeout, remedy):
        raise NoKeyring("There is no system keyring, only a library that keeps secrets in a file.", remedy)
    _ask(lambda: _store(entry, secret), timeout, remedy)
    if get(entry, timeout, remedy) != secret:
        raise NoKeyring("The system keyring did not keep what it was given.", remedy)


def _store(entry: str, secret: str) -> None:
    """On Windows an entry would by default roam with the user's profile, and a device's key must stay on it."""
    import keyring
    from keyring.backends.Windows import WinVaultKeyring

    if isinstance(backend := _first_backend(), WinVaultKeyring):
        backend.persist = "local machine"
    keyring.set_password(SERVICE, entry, secret)


def _is_makeshift() -> bool:
    """Where keyrings.alt is installed, keyring falls back to its plain-text file. Only the user may choose that."""
    from keyring import core

    return 0 < _first_backend().priority < 1 and not (core.load_env() or core.load_config())


def _first_backend() -> "KeyringBackend":
    from keyring import core
    from keyring.backends.chainer import ChainerBackend

    found = core.get_keyring()
    return found.backends[0] if isinstance(found, ChainerBackend) else found


def _ask(call: Callable[[], T], timeout: float, remedy: str) -> T:
    """Make the call from a thread, which is abandoned if the keyring does not answer in time."""
    answer: Future[T] = Future()

    def run() -> None:
        try:
            answer.set_result(call())
        except Exception as error:  # Each back end raises its own.
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return answer.result(timeout)
    except TimeoutError:
        raise NoKeyring("The system keyring is locked, and did not answer.", remedy) from None
    except Exception as error:
        raise NoKeyring("The system keyring is locked or absent.", remedy) from error
