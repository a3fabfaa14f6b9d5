"""Writes that could not wait for the database are kept in encrypted files, until the next writer takes them in.

A long write, such as a large import, is one transaction and holds the database's only write lock. An agent's write is
meanwhile signed on chains of its own and saved here. Taking it in later is like receiving a teammate's events.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from muniment.app.keys.files import alone_in, write_private
from muniment.app.ledger.encoding import digest
from muniment.app.store.postponed import PostponedWrite, take_in
from muniment.app.store.write_transaction import WriteTransaction

_SUFFIX = ".write"
_LOCK_TIMEOUT = 4


class PostponedWrites:
    def __init__(self, folder: Path, device_secret: bytes) -> None:
        """A restored workspace has a new device key, and so never takes in what was meant for its predecessor."""
        self._folder = folder
        self._box = SecretBox(bytes.fromhex(digest(b"muniment postponed writes\n", device_secret)))

    def files(self) -> list[Path]:
        """Return them oldest first. This is cheap enough for every write."""
        if not self._folder.exists():
            return []
        return sorted(path for path in self._folder.iterdir() if path.suffix == _SUFFIX)

    def read(self, files: Iterable[Path]) -> Iterator[PostponedWrite]:
        """A file that has gone was taken in by another process."""
        for path in files:
            with suppress(FileNotFoundError, CryptoError):
                yield PostponedWrite.model_validate_json(self._box.decrypt(path.read_bytes()))

    def alone(self) -> AbstractContextManager[None]:
        """Keep out other postponed writes, which continue the same chains."""
        return alone_in(self._folder, _LOCK_TIMEOUT)

    def save(self, write: PostponedWrite) -> None:
        """A name is never used twice, so a process that removes what it has taken in cannot remove a later write."""
        if write == PostponedWrite():
            return
        number = max((int(path.name.partition("-")[0]) for path in self.files()), default=0) + 1
        name = f"{number:09}-{os.urandom(8).hex()}{_SUFFIX}"
        write_private(self._folder / name, self._box.encrypt(write.model_dump_json().encode()))

    def remove(self, files: Iterable[Path]) -> None:
        for path in files:
            path.unlink(missing_ok=True)

    def take_in(self, change: WriteTransaction) -> list[Path]:
        """Add what the database lacks, and return the files to remove once the change is committed."""
        files = self.files()
        for write in self.read(files):
            take_in(change, write)
        return files
