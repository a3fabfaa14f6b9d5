"""The reviewer's key and the store's key are wrapped once by the passphrase and once by the recovery code.

Both wrap one random vault key, so either can be replaced, and the contents changed, without knowing the other.
"""

import base64
import re
import secrets
import unicodedata
from collections.abc import Callable

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from pydantic import Field

from muniment.app.keys.files import write_private
from muniment.app.keys.home import Home
from muniment.app.keys.vault_file import Slot, VaultFile
from muniment.app.ledger.encoding import from_base64, to_base64
from muniment.models.errors import BadInput, Damaged, Locked
from muniment.models.value import Value

SHORTEST_PASSPHRASE = 8
_LOOKALIKES = str.maketrans("018", "OIB")  # A code is copied from paper, and base32 has none of these digits.


class Secrets(Value):
    """Each key is in hexadecimal."""

    root: str
    reviewer: str = Field(repr=False)
    store: str = Field(repr=False)


NEW_SLOT = Slot(salt="")
"""A secret is wrapped at these costs today. A slot records its own, so they can rise."""


class Vault(VaultFile):
    @classmethod
    def create(cls, contents: Secrets, passphrase: str) -> tuple["Vault", str]:
        """Return a new vault, and its recovery code."""
        key = secrets.token_bytes(32)
        by_passphrase = _slot(key, _acceptable(passphrase))
        by_code, code = _recovery_slot(key)
        sealed = _encrypt(key, contents.model_dump_json().encode())
        return cls(passphrase=by_passphrase, recovery=by_code, sealed=sealed), code

    def save(self, home: Home) -> None:
        write_private(home.vault, self.text().encode())

    def text(self) -> str:
        return self.but(checksum=self._sum()).model_dump_json()

    def open(self, secret: str) -> Secrets:
        """Open it with the passphrase or the recovery code."""
        return _unseal(self._key(secret), self.sealed)

    def with_passphrase(self, secret: str, passphrase: str) -> "Vault":
        return self.but(passphrase=_slot(self._key(secret), _acceptable(passphrase)))

    def with_new_recovery_code(self, secret: str) -> tuple["Vault", str]:
        slot, code = _recovery_slot(self._key(secret))
        return self.but(recovery=slot), code

    def with_contents(self, secret: str, contents: Secrets) -> "Vault":
        return self.but(sealed=_encrypt(self._key(secret), contents.model_dump_json().encode()))

    def relocking(self, secret: str) -> Callable[["Vault"], "Vault"]:
        """Wrap an earlier state of this vault under the present passphrase and recovery code."""
        key = self._key(secret)

        def relock(earlier: Vault) -> Vault:
            _unseal(key, earlier.sealed)
            return self.but(sealed=earlier.sealed)

        return relock

    def _key(self, secret: str) -> bytes:
        code = re.sub(r"[\s-]", "", secret).upper().translate(_LOOKALIKES)
        attempts = [(self.passphrase, secret), *([(self.recovery, code)] if len(code) == 32 else [])]
        for slot, typed in attempts:
            try:
                return _decrypt(_derive(slot, typed), slot.wrapped)
            except (InvalidTag, ValueError):
                continue
        raise Locked("The passphrase is wrong.", "Try again, or give your recovery code in its place.")


def _acceptable(passphrase: str) -> str:
    if len(passphrase.strip()) < SHORTEST_PASSPHRASE:
        raise BadInput("The passphrase is too short.", f"Use at least {SHORTEST_PASSPHRASE} characters.")
    return passphrase


def _derive(slot: Slot, secret: str) -> bytes:
    kdf = Argon2id(
        salt=from_base64(slot.salt), length=32, iterations=slot.iterations, lanes=4, memory_cost=slot.memory_kib
    )
    return kdf.derive(unicodedata.normalize("NFKC", secret).encode(errors="surrogateescape"))


def _slot(key: bytes, secret: str) -> Slot:
    slot = NEW_SLOT.but(salt=to_base64(secrets.token_bytes(16)))
    return slot.but(wrapped=_encrypt(_derive(slot, secret), key))


def _recovery_slot(key: bytes) -> tuple[Slot, str]:
    code = base64.b32encode(secrets.token_bytes(20)).decode()
    return _slot(key, code), "-".join(re.findall("....", code))


def _unseal(key: bytes, sealed: str) -> Secrets:
    try:
        return Secrets.model_validate_json(_decrypt(key, sealed))
    except (InvalidTag, ValueError):
        raise Damaged("The reviewer's vault is damaged.", "Restore a backup.") from None


def _encrypt(key: bytes, data: bytes) -> str:
    nonce = secrets.token_bytes(12)
    return to_base64(nonce + ChaCha20Poly1305(key).encrypt(nonce, data, None))


def _decrypt(key: bytes, text: str) -> bytes:
    data = from_base64(text)
    return ChaCha20Poly1305(key).decrypt(data[:12], data[12:], None)
