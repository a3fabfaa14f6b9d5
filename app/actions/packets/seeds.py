"""This module writes the files that seeds point to, and removes them when their packet expires or an item is erased."""

from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from muniment.app.actions.workspace import Workspace
from muniment.app.keys.files import write_private
from muniment.app.packets import seed
from muniment.app.packets.seed_files import seed_files
from muniment.app.packets.text import Outline
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import Refused
from muniment.models.instants import Instant
from muniment.models.packets.packet import Packet

_WRITTEN = "seed files"
_Written = dict[str, tuple[Instant, list[str]]]
"""This says, for each folder, when it expires and which memories it quotes."""


def write_seed(change: WriteTransaction, packet: Packet, expires_at: Instant) -> None:
    """Write the files under the write lock, so that no erasure can slip between this check and the files."""
    ids = [item.id for item in packet.items]
    if any(memory.erased for memory in change.memories(ids)):
        raise Refused("A memory was erased while the seed was being made.", "Ask again.")
    folder = Path(seed.folder(Outline(packet.manifest, packet.items, packet.exclusions, packet.complete)))
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    for name, text in seed_files(packet, expires_at).items():
        write_private(folder / name, text.encode())
    change.settings.put(_WRITTEN, {**change.settings.get(_WRITTEN, _Written()), str(folder): (expires_at, ids)})


def remove_expired(change: WriteTransaction) -> None:
    _remove(change, lambda expires_at, _: expires_at <= change.wall)


def expire_seeds(workspace: Workspace) -> None:
    """Every issue of a packet does this too."""
    with workspace.reading() as view:
        due = any(expires_at <= view.wall for expires_at, _ in view.settings.get(_WRITTEN, _Written()).values())
    if due:
        with workspace.writing() as change:
            remove_expired(change)


def remove_seeds(workspace: Workspace, memory_ids: Collection[str]) -> None:
    """Remove every seed that quotes one of these memories."""
    with workspace.writing() as change:
        remove_quoting(change, memory_ids)


def remove_quoting(change: WriteTransaction, memory_ids: Collection[str]) -> None:
    _remove(change, lambda _, quoted: not set(quoted).isdisjoint(memory_ids))


def _remove(change: WriteTransaction, due: Callable[[Instant, list[str]], bool]) -> None:
    """A file that cannot be removed now stays on the list, as expired."""
    written = change.settings.get(_WRITTEN, _Written())
    folders = [folder for folder, (expires_at, quoted) in written.items() if due(expires_at, quoted)]
    for folder in folders:
        written[folder] = (0, [])
        with suppress(OSError):
            for name in (seed.SEED, seed.TRAJECTORY):
                Path(folder, name).unlink(missing_ok=True)
            del written[folder]
            Path(folder).rmdir()
    if folders:
        change.settings.put(_WRITTEN, written)
