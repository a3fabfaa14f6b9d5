"""The system keyring, which may be absent, may drop what it is given, and may block for ever on a prompt."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from muniment.models.errors import NoKeyring

SERVICE = "muniment"

T = TypeVar("T")


def get(entry: str, timeout: float, remedy: str) -> str | None:
    import keyring

    return _ask(lambda: keyring.get_password(SERVICE, entry), timeout, remedy)


def put(entry: str, secret: str, timeout: float, remedy: str) -> None:
    import keyring

    if _ask(_is_makeshift, timeout, remedy):
        raise NoKeyring("There is no system keyring, only a library that keeps secrets in a file.", remedy)
    _ask(lambda: keyring.set_password(SERVICE, entry, secret), timeout, remedy)
    if get(entry, timeout, remedy) != secret:
        raise NoKeyring("The system keyring did not keep what it was given.", remedy)


def _is_makeshift() -> bool:
    """Where keyrings.alt is installed, keyring falls back to its plain-text file. Only the user may choose that."""
    from keyring import core
    from keyring.backends.chainer import ChainerBackend

    found = core.get_keyring()
    first = found.backends[0] if isinstance(found, ChainerBackend) else found
    return 0 < first.priority < 1 and not (core.load_env() or core.load_config())


def _ask(call: Callable[[], T], timeout: float, remedy: str) -> T:
    """From a thread that may be abandoned."""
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
