"""This module encrypts with age. A device's Ed25519 key is also an age key, in the way that an SSH key is."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import pyrage
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from muniment.models.errors import BadInput

Identity: TypeAlias = Any
"""This is a private key, as pyrage holds it."""

_OPENINGS = (b"age-encryption.org/", b"-----BEGIN AGE ENCRYPTED FILE-----")


class NotForUs(Exception):
    """None of the identities is among the file's recipients."""


def new_secret() -> str:
    return str(pyrage.x25519.Identity.generate())


def identity_of(secret: str) -> Identity:
    """A malformed key raises ValueError."""
    try:
        return pyrage.x25519.Identity.from_str(secret)
    except pyrage.IdentityError:
        raise ValueError("not an age identity") from None


def recipient_of(secret: str) -> str:
    return str(identity_of(secret).to_public())


def device_recipient(key: str) -> str:
    public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
    return public.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()


def device_identity(seed: str) -> Identity:
    private = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(seed))
    return pyrage.ssh.Identity.from_buffer(private.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()))


def identities(file: bytes) -> list[Identity]:
    """Read a file made by `age-keygen`, or an SSH private key that has no passphrase."""
    lines = [line.strip() for line in file.decode("utf-8-sig", errors="replace").splitlines()]
    secrets = [line for line in lines if line.startswith("AGE-SECRET-KEY-")]
    try:
        return list(map(identity_of, secrets)) or [pyrage.ssh.Identity.from_buffer(file)]
    except (ValueError, pyrage.IdentityError):
        raise BadInput("That is not an age identity.", "Give the file that `age-keygen` made.") from None


def encrypt(data: bytes, recipients: Iterable[str]) -> bytes:
    return bytes(pyrage.encrypt(data, [_recipient(each.strip()) for each in recipients]))


def is_encrypted(data: bytes) -> bool:
    return data.lstrip().startswith(_OPENINGS)


def decrypt(data: bytes, keys: Sequence[Identity]) -> bytes:
    """Raise `NotForUs` if no identity fits, or ValueError if the file is damaged."""
    try:
        return bytes(pyrage.decrypt(data, list(keys)))
    except (pyrage.DecryptError, OSError) as error:
        raise (NotForUs if "No matching keys" in str(error) else ValueError)(str(error)) from None


def _recipient(text: str) -> Any:
    try:
        return (pyrage.ssh if text.startswith("ssh-") else pyrage.x25519).Recipient.from_str(text)
    except pyrage.RecipientError:
        # The text is not quoted: the usual mistake is to paste the secret key.
        raise BadInput("That is not an age recipient.", "Give a public key: age1… or ssh-ed25519 ….") from None
