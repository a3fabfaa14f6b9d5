"""This module stores what the device remembers of the mirror. It is all in settings, and so in every backup."""

from collections.abc import Collection, Iterable, Mapping

import orjson

from muniment.app.governance.state import memories_named
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.safety.inspection import erased_ids
from muniment.models.ledger.events import Event, Heads
from muniment.models.mirror import Bookmarks, Keyring

URL = "mirror"
FAILURE = "mirror failure"
"""This setting says why the last sync failed, if it did."""
TO_PURGE = "mirror to purge"
"""This setting lists the erased or newly private memories whose text may still be in the mirror."""

_BOOKMARKS = "mirror bookmarks"
_KEYRINGS = "mirror keyrings"
_LACKING = "mirror lacking"
_SEGMENT = "mirror segment "


def bookmarks(view: ReadTransaction) -> Bookmarks:
    return Bookmarks.model_validate(view.settings.get(_BOOKMARKS, {}))


def keep_bookmarks(view: ReadTransaction, kept: Bookmarks) -> None:
    view.settings.put(_BOOKMARKS, kept.as_json())


def keyrings(view: ReadTransaction) -> dict[str, Keyring]:
    stored: dict[str, object] = view.settings.get(_KEYRINGS, {})
    return {name: Keyring.model_validate(keyring) for name, keyring in stored.items()}


def keep_keyrings(view: ReadTransaction, kept: Mapping[str, Keyring]) -> None:
    view.settings.put(_KEYRINGS, {name: keyring.as_json() for name, keyring in kept.items()})


def mirror_heads(view: ReadTransaction) -> Heads:
    """Return the heads that this device has both stored and seen in the mirror."""
    return bookmarks(view).heads


def unmirrored(view: ReadTransaction, mirrored: Heads) -> dict[str, range]:
    """Return, for each chain, the sequence numbers that are stored here and lie beyond the given heads."""
    spans = {
        chain: range(mirrored[chain].seq + 1 if chain in mirrored else 1, head.seq + 1)
        for chain, head in view.ledger.heads().items()
    }
    return {chain: span for chain, span in spans.items() if span}


def lacking(view: ReadTransaction) -> list[str]:
    """Return the ids of the events that arrived without a body which they should have had."""
    return view.settings.get(_LACKING, list[str]())


def keep_lacking(view: ReadTransaction, event_ids: Iterable[str]) -> None:
    view.settings.put(_LACKING, sorted(event_ids))


def events_named(view: ReadTransaction, event_ids: Iterable[str]) -> list[Event]:
    """Return those of the events that are stored here, with each chain's in order."""
    found = (event for each in event_ids for event in view.ledger.starting_with(each))
    return sorted(found, key=lambda event: (event.header.chain, event.header.seq))


def note_segment(view: ReadTransaction, name: str, events: Iterable[Event]) -> None:
    """Record which events a segment holds, so that an erasure can find the segments that it must rewrite."""
    spans: dict[str, tuple[int, int]] = {}
    for header in (event.header for event in events):
        first, last = spans.get(header.chain, (header.seq, header.seq))
        spans[header.chain] = min(first, header.seq), max(last, header.seq)
    view.settings.put(_SEGMENT + name, spans)


def segments_holding(view: ReadTransaction, events: Collection[Event]) -> list[str]:
    """Return the names of the segments, of every generation, that hold any of these events."""
    rows = view.db.execute("SELECT name, value FROM setting WHERE name > ?1 AND name < ?1 || '~'", (_SEGMENT,))
    return [
        name.removeprefix(_SEGMENT)
        for name, spans in rows
        if any(
            event.header.chain == chain and first <= event.header.seq <= last
            for chain, (first, last) in orjson.loads(spans).items()
            for event in events
        )
    ]


def erased_among(view: ReadTransaction, events: Iterable[Event]) -> set[str]:
    """Return the ids of the erased memories that these events name."""
    view.refresh()
    return {each for event in events for each in memories_named(event)}.intersection(erased_ids(view.db))


def purge_later(view: ReadTransaction, memory_ids: Collection[str]) -> None:
    if memory_ids:
        view.settings.put(TO_PURGE, sorted({*view.settings.get(TO_PURGE, list[str]()), *memory_ids}))
