"""The system keyring, which may be absent, may drop what it is given, and may block for ever on a prompt."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from muniment.models.errors import NoKeyring

SERVICE = "muniment"

T = TypeVar("T")


def get(entry: str, patience: float, remedy: str) -> str | None:
    import keyring

    return _ask(lambda: keyring.get_password(SERVICE, entry), patience, remedy)


def put(entry: str, secret: str, patience: float, remedy: str) -> None:
    import keyring

    _ask(lambda: keyring.set_password(SERVICE, entry, secret), patience, remedy)
    if get(entry, patience, remedy) != secret:
        raise NoKeyring("The system keyring did not keep what it was given.", remedy)


def _ask(call: Callable[[], T], patience: float, remedy: str) -> T:
    """From a thread that may be abandoned."""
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
        raise NoKeyring("The system keyring is locked or absent.", remedy) from error
