"""This module keeps, for a few hours, keyed digests of the phrases in a person's prompts. It never keeps a word.

A digest can confirm a phrase that is guessed whole, and only for a holder of the key. The digests are files beside
the database, so that hearing a prompt takes no lock, and so that no backup, export or mirror carries them.
"""

import hmac
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from muniment.models.instants import HOUR, Instant

KEPT_FOR = 4 * HOUR
_BYTES = 8


@dataclass(frozen=True)
class HeardPhrases:
    folder: Path
    key: bytes = field(repr=False)

    def add(self, phrases: Collection[str], now: Instant) -> None:
        self.forget_old(now)
        if phrases:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with (self.folder / str(now)).open("ab") as file:
                file.write(b"".join(sorted(map(self._digest, phrases))))

    def recent(self, now: Instant) -> Callable[[str], bool] | None:
        """Return a test of whether a phrase was heard lately, or None if nothing was."""
        digests: set[bytes] = set()
        for path in self._files():
            if _is_fresh(path, now):
                with suppress(FileNotFoundError):
                    data = path.read_bytes()
                    digests.update(data[at : at + _BYTES] for at in range(0, len(data), _BYTES))
        return (lambda phrase: self._digest(phrase) in digests) if digests else None

    def forget_old(self, now: Instant) -> None:
        for path in self._files():
            if not _is_fresh(path, now):
                path.unlink(missing_ok=True)

    def _files(self) -> list[Path]:
        return list(self.folder.glob("[0-9]*")) if self.folder.is_dir() else []

    def _digest(self, phrase: str) -> bytes:
        return hmac.digest(self.key, f"heard {phrase}".encode(errors="replace"), "sha256")[:_BYTES]


def _is_fresh(path: Path, now: Instant) -> bool:
    return path.name.isdecimal() and abs(now - int(path.name)) < KEPT_FOR
