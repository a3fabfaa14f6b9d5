"""This module removes erased text from all that this device manages, and names what it does not manage."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath

from muniment.app.actions.packets.seeds import remove_seeds
from muniment.app.actions.safety.backups import BACKUPS_ELSEWHERE
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.records import object_id
from muniment.app.governance.state import memories_named
from muniment.app.store import mirrored
from muniment.app.store.packets.receipts import returns_touching, served
from muniment.app.store.packets.verified_reader import VerifiedReader
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.safety import inspection
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import Unavailable
from muniment.models.instants import Instant, local
from muniment.models.ledger.events import Event, EventType
from muniment.models.memories.headings import place_in_file
from muniment.models.memories.memory import Memory
from muniment.models.safety import Remnant
from muniment.models.vocabulary import Boundary

_SCRUBBED = "scrubbed"
"""This setting lists the erased memories of which no trace is left. Any other still has to be scrubbed."""

_LATER = "Run `muniment rebuild` to finish."


def scrub(workspace: Workspace, memory_ids: Iterable[str] = ()) -> list[Remnant]:
    """Finish every erasure, and clear what has since arrived about these memories, if they have tombstones.

    It is cheap when there is nothing to do. Returns what could not be scrubbed; the next call tries again.
    """
    with workspace.reading() as view:
        named = set(memory_ids).intersection(inspection.erased_ids(view.db))
        ids = {*unscrubbed(view), *(each for each in named if any(event.body for event in _bearing(view, [each])))}
        reader = VerifiedReader(view.ledger, view.roster, view.ledger.snapshot())
        ids = {each for each in ids if (memory := reader.memory(each)) and memory.erased}
    if not ids:
        return []
    with workspace.writing() as change:
        events = drop_bodies(change, ids)
        tombstones = [event for event in change.ledger.about(*ids) if event.type == EventType.MEMORY_ERASED]
    try:
        remove_seeds(workspace, ids)
        unreadable = workspace.backups.erase(events, tombstones)
        if not workspace.database.purge():
            return [Remnant(where="The database's log", why=f"Another program is still reading it. {_LATER}")]
    except (Unavailable, OSError) as error:
        return [Remnant(where="The database's unused pages, and the automatic backups", why=f"{error} {_LATER}")]
    with workspace.writing() as change:
        change.settings.put(_SCRUBBED, sorted({*change.settings.get(_SCRUBBED, []), *ids}))
    return [Remnant(where=str(path), why="This backup cannot be read. Delete it.") for path in unreadable]


def drop_bodies(change: WriteTransaction, memory_ids: Collection[str]) -> list[Event]:
    """Do the part of an erasure that commits with its tombstone, and return the events that it covers."""
    events = _bearing(change, memory_ids)
    change.ledger.erase_bodies(event.id for event in events)
    change.touch([each for event in events for each in memories_named(event)])
    change.settings.put(_SCRUBBED, sorted(set(change.settings.get(_SCRUBBED, list[str]())) - set(memory_ids)))
    return events


def unscrubbed(view: ReadTransaction) -> list[str]:
    return sorted(set(inspection.erased_ids(view.db)) - set(view.settings.get(_SCRUBBED, list[str]())))


def beyond_reach(workspace: Workspace, erased: Collection[Memory]) -> list[Remnant]:
    """Say where the text may live on. It takes the memories as they were before their erasure."""
    with workspace.reading() as view:
        remnants = [each for memory in erased for each in (*_still_said(view, memory), *_sent_out(view, memory))]
        since = min((memory.recorded_at for memory in erased), default=view.now)
        elsewhere: dict[str, Instant] = view.settings.get(BACKUPS_ELSEWHERE, {})
    remnants += [
        Remnant(where=path, why="You made this backup yourself. Delete it, or write it again.")
        for path, taken_at in elsewhere.items()
        if taken_at >= since
    ]
    remnants += [
        Remnant(where=str(folder), why="A restore set this workspace aside. Delete it once you no longer need it.")
        for folder in sorted(workspace.home.replaced.glob("*"))
    ]
    remnants += [
        Remnant(where=str(file), why="A return that was not taken in may quote it. Delete it.")
        for file in sorted(workspace.home.path.glob("returns/*.refused"))
    ]
    remnants += _copied_files(workspace, erased)
    remnants.append(
        Remnant(
            where="Exports, and whatever it was first taken from",
            why="Exported files, imported files, transcripts and the system's own snapshots are not Muniment's.",
        )
    )
    return list({each.where: each for each in remnants}.values())


def _bearing(view: ReadTransaction, memory_ids: Collection[str]) -> list[Event]:
    """Return the events whose bodies may hold their text. A tombstone keeps its reason."""
    about = [event for event in view.ledger.about(*memory_ids) if event.type != EventType.MEMORY_ERASED]
    return about + [event for each in returns_touching(view, memory_ids) for event in view.ledger.starting_with(each)]


def _still_said(view: ReadTransaction, memory: Memory) -> Iterator[Remnant]:
    if memory.claim is None:
        return
    for other in view.versions(object_id(memory)):
        if other.claim:
            yield Remnant(where=other.id, why="It is another version of this memory. Erase it too, if need be.")
    for event in inspection.events_quoting(view.db, memory.claim.content):
        if event.type == EventType.MEMORY_PROPOSED:
            yield Remnant(where=event.subject, why="It holds the same words. Erase it too, if need be.")
        else:
            yield Remnant(where=f"Event {event.id[:12]}", why="Its reason, purpose or trace holds the same words.")


def _sent_out(view: ReadTransaction, memory: Memory) -> Iterator[Remnant]:
    for packet in served(view, memory_id=memory.id):
        yield Remnant(where=packet.packet_id, why=f"It was served to {packet.recipient} on {local(packet.issued_at)}.")
    travelled = memory.facts.boundary is not Boundary.PRIVATE or bool(mirrored.bookmarks(view).sealed_for)
    mirror: str | None = view.settings.get(mirrored.URL, None)
    if travelled and mirror:
        yield Remnant(
            where="The team's mirror",
            why="The next sync rewrites its files, and teammates' copies go when they sync. A git history, its clones "
            "and a bucket's old versions keep the encrypted text. A version that has not yet arrived here stays in "
            "force: sync, and erase that too.",
        )


def _copied_files(workspace: Workspace, erased: Iterable[Memory]) -> Iterator[Remnant]:
    places = filter(None, (place_in_file(each.claim.source) for each in erased if each.claim))
    names = tuple(f"-{PurePosixPath(file).name}" for file, _ in places)
    for copy in sorted(workspace.home.file_backups.glob("*")):
        if copy.name.endswith(names):
            yield Remnant(where=str(copy), why="It may be a plain copy of the file that this came from. Delete it.")
