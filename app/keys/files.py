"""Files handled with care: written whole and for their owner alone, and shared in turns."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from muniment.models.errors import Unavailable


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """What the block writes takes the file's place when the block ends well."""
    try:
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(temporary).replace(path)
        sync_folder(path.parent)
    finally:
        Path(temporary).unlink(missing_ok=True)


@contextmanager
def rewriting(path: Path, mode_if_new: int = 0o600) -> Iterator[BinaryIO]:
    """`replacing` for a file of the user's: through a link, as dotfile managers make them, and with its permissions."""
    path = path.resolve()
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else mode_if_new
    with replacing(path) as file:
        yield file
    path.chmod(mode)


def write_private(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut. Windows cannot open a folder, and journals its renames."""
    if os.name != "nt":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def alone_in(folder: Path, timeout: float) -> Iterator[None]:
    """Make the folder, and keep out others who ask the same. The system lets go when a process dies."""
    from filelock import FileLock, Timeout

    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(folder / "lock").acquire(timeout=timeout)
    except Timeout:
        raise Unavailable(f"Another Muniment is at work in {folder}.", "Try again when it has finished.") from None
    with held:
        yield
