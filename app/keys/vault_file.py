"""This is the vault as it is stored. Nothing here can open it, so the background audit may check it for damage."""

from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError

from muniment.app.keys.home import Home
from muniment.app.ledger.encoding import canonical, digest, sparse
from muniment.models.errors import Damaged, Locked
from muniment.models.value import Value


class Slot(Value):
    """The costs are RFC 9106's second recommendation. The ceilings keep a hostile file from exhausting memory."""

    salt: str
    iterations: int = Field(3, ge=1, le=20)
    memory_kib: int = Field(65_536, ge=32, le=2**21)
    wrapped: str = ""


class VaultFile(Value):
    passphrase: Slot
    recovery: Slot
    sealed: str
    checksum: str = ""
    """This lets an audit, which has no secret, notice a damaged slot before the day on which it is needed."""

    @classmethod
    def load(cls, home: Home) -> Self:
        if not home.vault.exists():
            raise Locked("This workspace has no reviewer key.", "Review on a reviewer's machine, or restore a backup.")
        return cls.read(home.vault.read_bytes(), home.vault)

    @classmethod
    def read(cls, text: str | bytes, source: Path) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            raise Damaged(f"The vault in {source} cannot be read.", "Restore a sound backup.") from None

    def is_intact(self) -> bool:
        return self.checksum == self._sum()

    def _sum(self) -> str:
        return digest(canonical(sparse(self.but(checksum=""))))
