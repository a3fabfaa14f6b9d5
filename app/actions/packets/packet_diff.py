"""This action says why a packet changed. It lists each item that came, went or moved, with its cause."""

from collections.abc import Iterator
from typing import NamedTuple

from muniment.app.actions.packets.issuing import preview
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.changes import Reading, changes, difference
from muniment.app.governance.state import fold
from muniment.app.packets.corpus import Visibility, entry_of
from muniment.app.store.packets.receipts import manifest_of
from muniment.app.store.packets.verified_reader import roster_at, within
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import NotFound
from muniment.models.memories.difference import ChangeType, Difference
from muniment.models.memories.memory import Memory
from muniment.models.packets.packet import Manifest, Placement
from muniment.models.vocabulary import Relation

_COMPARED = ("purpose", "recipient", "scope", "boundary", "branch", "budget", "max_bytes")
_SILENT = (ChangeType.LINKED, ChangeType.UNLINKED, ChangeType.RENEWED)


class _Side(NamedTuple):
    manifest: Manifest
    reading: Reading
    placed: dict[str, Placement]


def between_packets(workspace: Workspace, first: str, second: str | None = None) -> list[Difference]:
    """Compare two packets by id. Without a second, compare the first with what its request would get now."""
    with workspace.reading() as view:
        old = _manifest(view, first)
        new = _manifest(view, second) if second else None
    new = new or preview(workspace, old.request.but(as_of=None, allow_incomplete=True)).manifest
    ids = list(dict.fromkeys(item.id for item in (*new.items, *old.items)))
    with workspace.reading() as view:
        before, after = (_side(workspace, view, manifest, ids) for manifest in (old, new))
        return [
            *_of_request(old, new),
            *(found for memory in view.memories(ids) if (found := _of_item(memory, before, after))),
        ]


def _manifest(view: ReadTransaction, reference: str) -> Manifest:
    if found := manifest_of(view, reference):
        return found
    raise NotFound(f"No packet has the id {reference[:80]!r}.", "Take it from the packet's closing line.")


def _side(workspace: Workspace, view: ReadTransaction, manifest: Manifest, ids: list[str]) -> _Side:
    events = (event for event in view.ledger.lines_of(ids) if within(manifest.snapshot, event))
    memories = fold(events, roster_at(view.ledger, workspace.keys.root, manifest.snapshot))
    return _Side(manifest, Reading(memories.get, manifest.valid_at), {item.id: item for item in manifest.items})


def _of_request(old: Manifest, new: Manifest) -> Iterator[Difference]:
    pairs = {name: (getattr(old.request, name), getattr(new.request, name)) for name in _COMPARED}
    for name, (was, now) in (pairs | {"ranker": (old.versions.ranker, new.versions.ranker)}).items():
        if was != now:
            why = f"The {name.replace('_', ' ')} changed from “{was or 'none'}” to “{now or 'none'}”."
            yield Difference(type=ChangeType.REQUEST_CHANGED, why=why)


def _of_item(memory: Memory, before: _Side, after: _Side) -> Difference | None:
    was, now = before.placed.get(memory.id), after.placed.get(memory.id)
    if was == now:
        return None
    causes = [each for each in changes(memory.id, before.reading, after.reading) if each.type not in _SILENT]
    cause = causes[-1] if causes else None
    if was and now:
        kind, why = ChangeType.MOVED, f"It went from {_place(was)} to {_place(now)}."
    elif now:
        kind, why = ChangeType.ADDED, "" if cause else _absence(memory, before, "the first")
    else:
        kind, why = ChangeType.REMOVED, "" if cause else _absence(memory, after, "the second")
    if cause is None:
        return difference(kind, memory, why=why)
    told = f"{cause.type.label.capitalize()}{f' ({cause.other})' if cause.other else ''} in between."
    return difference(kind, memory, at=cause.at, by=cause.by, other=cause.other, why=f"{why} {told}".strip())


def _absence(memory: Memory, side: _Side, which: str) -> str:
    """Say why one packet lacks a memory that did not itself change."""
    manifest = side.manifest
    known = side.reading.memory(memory.id)
    entry = entry_of(known) if known else None
    if known is None or entry is None or not entry.since <= manifest.valid_at < entry.until:
        return f"It was not in force for {which} packet."
    if not Visibility.of(manifest.workspace, manifest.request).sees(known):
        return f"It is outside the scope, boundary or branch of {which} packet."
    if any(link.source in side.placed and link.confirmed for link in known.incoming(Relation.SUPERSEDES)):
        return f"The branch of {which} packet replaces it."
    if memory.id in manifest.request.skip:
        return f"The recipient of {which} packet had it already."
    return f"Others ranked above it in {which} packet, whose budget was full."


def _place(placement: Placement) -> str:
    return placement.tier.upper() + " in its short form" * placement.short
