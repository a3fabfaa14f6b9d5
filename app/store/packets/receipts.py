"""These queries read what each recipient was served, and what came back."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import orjson

from muniment.app.ledger.events import body_of, facts_of
from muniment.app.packets.assembly import packet_id as id_of
from muniment.app.store.ledger import as_list
from muniment.app.store.packets.verified_reader import check_once
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import Damaged, NotFound
from muniment.models.instants import Instant
from muniment.models.ledger.events import Event, EventType
from muniment.models.packets.moments import Moment
from muniment.models.packets.packet import Issuance, Manifest
from muniment.models.packets.returns import Returned

RETURNS = "returns"
"""This is a subject of every return."""
_PROMPT_AND_TOOL = (Moment.PROMPT, Moment.TOOL)


class Served(NamedTuple):
    packet_id: str
    recipient: str
    issued_at: Instant
    items: tuple[str, ...]


def served(
    view: ReadTransaction, *, memory_id: str | None = None, recipient: str | None = None, limit: int = -1
) -> list[Served]:
    """Return the packets that were served, newest first."""
    rows = view.db.execute(
        "SELECT packet_id, recipient, issued_at, json_extract(CAST(body AS TEXT), '$.items') AS items "
        "FROM receipt JOIN event ON number = event WHERE body NOT NULL AND (?2 IS NULL OR recipient = ?2) "
        "AND (?1 IS NULL OR (instr(body, CAST(?1 AS BLOB)) AND instr(items, ?1))) ORDER BY event DESC LIMIT ?3",
        (memory_id, recipient, limit),
    )
    return [Served(packet_id, to, at, tuple(orjson.loads(items))) for packet_id, to, at, items in rows]


def issuance(view: ReadTransaction, reference: str) -> tuple[str, Issuance] | None:
    """Return the id and signed receipt of the one packet whose id starts with the reference."""
    prefix = "p-" + reference.strip().lower().removeprefix("p-")
    ids = view.ledger.subjects_starting_with(prefix, 2)
    if len(ids) != 1 or prefix == "p-":
        return None
    found = issuance_of(view, ids[0])
    return (ids[0], found) if found else None


def issuance_of(view: ReadTransaction, packet_id: str) -> Issuance | None:
    """Return the packet's latest signed receipt."""
    for event in reversed(view.ledger.about(packet_id)):
        issued = event.type == EventType.PACKET_ISSUED and event.subject == packet_id and view.roster.permits(event)
        if issued and (found := body_of(check_once(event), Issuance)):
            return found
    return None


def keep_manifest(view: ReadTransaction, packet_id: str, manifest: Manifest) -> None:
    data = zlib.compress(manifest.model_dump_json().encode(), 1)
    view.db.execute("REPLACE INTO manifest VALUES (?, ?)", (packet_id, data))


def prompt_and_tool_packets(view: ReadTransaction, after: int, before: Instant) -> tuple[int, list[str]]:
    """Return the packets of prompts and tool calls that were issued before a time, and the last one's event number."""
    query = (
        "SELECT event, packet_id FROM receipt JOIN event ON number = event WHERE event > ? AND issued_at < ? "
        "AND CAST(body AS TEXT) ->> '$.request.moment' IN (SELECT value FROM json_each(?)) ORDER BY event"
    )
    rows = view.db.execute(query, (after, before, as_list(_PROMPT_AND_TOOL))).fetchall()
    return rows[-1][0] if rows else after, [packet_id for _, packet_id in rows]


def drop_manifests(view: ReadTransaction, packet_ids: Iterable[str]) -> None:
    view.db.executemany("DELETE FROM manifest WHERE packet_id = ?", [(each,) for each in packet_ids])


def manifest_of(view: ReadTransaction, reference: str) -> Manifest | None:
    """Return the manifest of the one packet whose id starts so. The id is its hash, so it needs no signature."""
    found = issuance(view, reference)
    if found is None:
        return None
    if found[1].listing:
        raise NotFound(f"{found[0]} records a read through a drop-in, which has no text.", "See `muniment report`.")
    row = view.db.execute("SELECT data FROM manifest WHERE packet_id = ?", found[:1]).fetchone()
    if row is None and found[1].request.moment in _PROMPT_AND_TOOL:
        why = f"{found[0]} came with a prompt or a tool call. Only its own device keeps its manifest, for 30 days."
        raise NotFound(why, "See `muniment report` for what it held.")
    if row is None:
        raise NotFound(f"{found[0]} was issued on another device, which keeps its manifest.", "Do this there.")
    with suppress(zlib.error, ValueError):
        if id_of(kept := Manifest.model_validate_json(zlib.decompress(row[0]))) == found[0]:
            return kept
    raise Damaged(f"The manifest kept for {found[0]} is not that packet's.", "Use its signed file, if you have one.")


def issued_after(view: ReadTransaction, events: Iterable[str]) -> Iterator[str]:
    """Yield the packets whose receipts arrived after all of these events, oldest first."""
    last = "SELECT max(number) FROM event WHERE id IN (SELECT value FROM json_each(?))"
    query = f"SELECT packet_id FROM receipt WHERE event > ({last}) ORDER BY event"
    return (packet_id for (packet_id,) in view.db.execute(query, (as_list(events),)))


def uses(view: ReadTransaction) -> Iterator[tuple[str, Instant]]:
    """Yield each time that a return reported a memory as used."""
    return ((used, event.at) for event, facts in _returns(view) for used in facts.used)


def last_used(view: ReadTransaction) -> dict[str, Instant]:
    return dict(sorted(uses(view), key=lambda use: use[1]))


def use_counts(view: ReadTransaction) -> Counter[str]:
    return Counter(used for used, _ in uses(view))


def returns_touching(view: ReadTransaction, memory_ids: Collection[str]) -> list[str]:
    """Return the ids of the return events whose trace could quote one of these memories."""
    wanted = set(memory_ids)
    carriers = {each.packet_id for each in served(view) if not wanted.isdisjoint(each.items)}
    return [
        event.id
        for event, facts in _returns(view)
        if event.subject in carriers or any(receipt.id in wanted for receipt in facts.receipts)
    ]


def _returns(view: ReadTransaction) -> Iterator[tuple[Event, Returned]]:
    for event in view.ledger.about(RETURNS):
        if (
            event.type == EventType.PACKET_RETURNED
            and view.roster.permits(event)
            and (facts := facts_of(event, Returned))
        ):
            yield event, facts
