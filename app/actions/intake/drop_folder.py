"""Agents that can only write files leave their returns in a folder, where each is replaced by its answer."""

from pathlib import Path

import orjson

from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.files import write_private
from muniment.app.ledger.encoding import digest
from muniment.app.packets.chat import read_return
from muniment.models.errors import BadInput, MunimentError, NotFound, Refused
from muniment.models.memories.claim import Receipt
from muniment.models.packets.returns import MAX_RETURN_BYTES
from muniment.models.value import Value

ANSWER, REFUSED = ".answer", ".refused"

_SUFFIXES = frozenset({".json", ".md", ".txt"})
_SETTLE_MS = 5_000
"""A file that cannot be read as a return may still be being written, for this long."""


class Dropped(Value):
    file: str
    receipts: tuple[Receipt, ...] = ()
    refused: str | None = None


def drop_folder(workspace: Workspace) -> Path:
    folder = workspace.home.path / "returns"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def sweep(workspace: Workspace) -> list[Dropped]:
    """Several processes may sweep at once, and any may be killed: a file's return is recorded once."""
    files = (path for path in sorted(drop_folder(workspace).iterdir()) if path.suffix.lower() in _SUFFIXES)
    plain = [path for path in files if path.is_file() and not path.is_symlink() and not path.name.startswith(".")]
    return [dropped for path in plain if (dropped := _take(workspace, path))]


def _take(workspace: Workspace, path: Path) -> Dropped | None:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_RETURN_BYTES + 1)
        age = workspace.world.clock() - path.stat().st_mtime_ns // 1_000_000
    except FileNotFoundError:
        return None
    except OSError as error:
        return _answer(path, Dropped(file=path.name, refused=f"It cannot be read: {error.strerror}."))
    try:
        returned = read_return(data)
    except BadInput as error:
        return None if abs(age) < _SETTLE_MS else _refuse(path, error)
    try:
        receipts = submit_return(workspace, returned.but(request_id=returned.request_id or digest(data)))
    except (BadInput, NotFound, Refused) as error:
        return _refuse(path, error)
    return _answer(path, Dropped(file=path.name, receipts=receipts))


def _refuse(path: Path, error: MunimentError) -> Dropped | None:
    return _answer(path, Dropped(file=path.name, refused=str(error)))


def _answer(path: Path, dropped: Dropped) -> Dropped | None:
    """A saved return is deleted, since it is unmasked plain text. A refused one is kept, to be corrected."""
    write_private(path.with_name(path.name + ANSWER), orjson.dumps(dropped.as_json()))
    try:
        if dropped.refused:
            path.replace(path.with_name(path.name + REFUSED))
        else:
            path.unlink()
    except FileNotFoundError:
        return None
    return dropped
