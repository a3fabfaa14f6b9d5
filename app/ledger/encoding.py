"""This module makes the bytes that are signed or hashed, and the names derived from them."""

import base64
import hashlib
from functools import lru_cache

import orjson

from muniment.models.errors import Damaged
from muniment.models.value import Value

# Letters cost fewer tokens than digits, and these cannot be mistaken for one.
_LETTERS = "abcdefghijkmnpqrstuvwxyz"


def canonical(value: object) -> bytes:
    """Return RFC 8785 bytes, for values with ASCII keys and no floats, which is all that we sign."""
    try:
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)
    except orjson.JSONEncodeError:
        raise Damaged("It holds a number too large, or text too broken, to be signed.", "Ask for it again.") from None


def sparse(value: Value) -> dict[str, object]:
    """Return a value's JSON without its defaults, so that adding an optional field changes no existing bytes."""
    return value.model_dump(mode="json", exclude_defaults=True)


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()


def letters(data: bytes, length: int = 10) -> str:
    number = int.from_bytes(hashlib.sha256(data).digest()[:16])
    spelled = ""
    for _ in range(length):
        number, letter = divmod(number, len(_LETTERS))
        spelled += _LETTERS[letter]
    return spelled


def opaque(workspace: str, name: str) -> str:
    """Return an id that stands for a name in a header, which outlives erasure and so may hold no text."""
    return letters(f"{workspace}\0{name}".encode())


@lru_cache(maxsize=4096)
def opaque_scope(workspace: str, scope: str) -> str:
    """Return a slash path that nests exactly as the scope does."""
    steps = scope.split("/") if scope else []
    return "/".join(opaque(workspace, "/".join(steps[: depth + 1])) for depth in range(len(steps)))


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def from_base64(text: str) -> bytes:
    """Accept either alphabet, as DSSE requires, and no second spelling of the same bytes.

    Raise ValueError otherwise.
    """
    standard = text.replace("-", "+").replace("_", "/").rstrip("=")
    data = base64.b64decode(standard + "=" * (-len(standard) % 4), validate=True)
    if to_base64(data).rstrip("=") != standard:
        raise ValueError("stray bits in base64")
    return data
