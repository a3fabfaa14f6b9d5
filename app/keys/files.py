"""These functions write a file whole and for its owner alone, and let processes take turns in a folder."""

import os
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from muniment.models.errors import Unavailable

_READER_WAITS = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5)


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
            _flush_to_disk(descriptor)
        _rename_over(Path(temporary), path)
        sync_folder(path.parent)
    finally:
        Path(temporary).unlink(missing_ok=True)


@contextmanager
def rewriting(path: Path, mode_if_new: int = 0o600) -> Iterator[BinaryIO]:
    """Replace a file of the user's. It keeps its permissions, and a link, as dotfile managers make, stays a link."""
    path = path.resolve()
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else mode_if_new
    with replacing(path) as file:
        yield file
    path.chmod(mode)


def write_private(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def _flush_to_disk(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's own cache. Not every file system there offers more."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _rename_over(source: Path, target: Path) -> None:
    """Windows refuses while a reader or a virus scanner has the target open, which lasts only a moment."""
    for wait in _READER_WAITS if os.name == "nt" else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait)
    source.replace(target)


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
