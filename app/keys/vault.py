"""The reviewer's key and the store's key, wrapped once by the passphrase and once by the recovery code.

Both wrap one random vault key, so either can be replaced, and the contents changed, without knowing the other.
"""

import base64
import re
import secrets
import unicodedata

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from pydantic import Field, ValidationError

from muniment.app.keys.files import write_private
from muniment.app.keys.home import Home
from muniment.app.ledger.encoding import from_base64, to_base64
from muniment.models.errors import BadInput, Damaged, Locked
from muniment.models.value import Value

SHORTEST_PASSPHRASE = 8


class Secrets(Value):
    """In hexadecimal."""

    root: str
    reviewer: str = Field(repr=False)
    store: str = Field(repr=False)


class Slot(Value):
    """The costs are RFC 9106's second recommendation. The ceilings keep a hostile file from exhausting memory."""

    salt: str
    iterations: int = Field(3, ge=1, le=20)
    memory_kib: int = Field(65_536, ge=32, le=2**21)
    wrapped: str = ""

    def key(self, secret: str) -> bytes:
        kdf = Argon2id(
            salt=from_base64(self.salt), length=32, iterations=self.iterations, lanes=4, memory_cost=self.memory_kib
        )
        return kdf.derive(unicodedata.normalize("NFKC", secret).encode(errors="surrogateescape"))


class Vault(Value):
    passphrase: Slot
    recovery: Slot
    sealed: str

    @classmethod
    def create(cls, contents: Secrets, passphrase: str) -> tuple["Vault", str]:
        """A new vault, and its recovery code."""
        key = secrets.token_bytes(32)
        code = base64.b32encode(secrets.token_bytes(20)).decode()
        vault = cls(
            passphrase=_slot(key, _acceptable(passphrase)),
            recovery=_slot(key, code),
            sealed=_encrypt(key, contents.model_dump_json().encode()),
        )
        return vault, "-".join(re.findall("....", code))

    @classmethod
    def load(cls, home: Home) -> "Vault":
        if not home.vault.exists():
            raise Locked("This workspace has no reviewer key.", "Review on a reviewer's machine, or restore a backup.")
        try:
            return cls.model_validate_json(home.vault.read_bytes())
        except ValidationError:
            raise Damaged(f"{home.vault} cannot be read.", "Restore a backup.") from None

    def save(self, home: Home) -> None:
        write_private(home.vault, self.model_dump_json().encode())

    def open(self, secret: str) -> Secrets:
        """With the passphrase or the recovery code."""
        try:
            return Secrets.model_validate_json(_decrypt(self._key(secret), self.sealed))
        except (InvalidTag, ValueError):
            raise Damaged("The reviewer's vault is damaged.", "Restore a backup.") from None

    def with_passphrase(self, secret: str, passphrase: str) -> "Vault":
        return self.but(passphrase=_slot(self._key(secret), _acceptable(passphrase)))

    def with_contents(self, secret: str, contents: Secrets) -> "Vault":
        return self.but(sealed=_encrypt(self._key(secret), contents.model_dump_json().encode()))

    def _key(self, secret: str) -> bytes:
        code = re.sub(r"[\s-]", "", secret).upper()
        attempts = [(self.passphrase, secret), *([(self.recovery, code)] if len(code) == 32 else [])]
        for slot, typed in attempts:
            try:
                return _decrypt(slot.key(typed), slot.wrapped)
            except (InvalidTag, ValueError):
                continue
        raise Locked("The passphrase is wrong.", "Try again, or give your recovery code in its place.")


def _acceptable(passphrase: str) -> str:
    if len(passphrase.strip()) < SHORTEST_PASSPHRASE:
        raise BadInput("The passphrase is too short.", f"Use at least {SHORTEST_PASSPHRASE} characters.")
    return passphrase


def _slot(key: bytes, secret: str) -> Slot:
    slot = Slot(salt=to_base64(secrets.token_bytes(16)))
    return slot.but(wrapped=_encrypt(slot.key(secret), key))


def _encrypt(key: bytes, data: bytes) -> str:
    nonce = secrets.token_bytes(12)
    return to_base64(nonce + ChaCha20Poly1305(key).encrypt(nonce, data, None))


def _decrypt(key: bytes, text: str) -> bytes:
    data = from_base64(text)
    return ChaCha20Poly1305(key).decrypt(data[:12], data[12:], None)
