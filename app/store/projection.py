"""This module writes what the rules make of the events into the tables that reads use."""

from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import NamedTuple

from muniment.app.governance.authority import Roster
from muniment.app.governance.records import object_id
from muniment.app.governance.screening import fingerprint
from muniment.app.governance.state import fold
from muniment.app.governance.triage import is_routine
from muniment.app.ledger.events import body_of
from muniment.app.packets.corpus import Entry, entry_of
from muniment.app.packets.terms import terms
from muniment.app.store.database import Connection
from muniment.app.store.ledger import Ledger, as_list
from muniment.app.store.settings import Settings
from muniment.models.ledger.events import Event, EventType
from muniment.models.memories.claim import Claim
from muniment.models.memories.memory import Memory
from muniment.models.packets.packet import Issuance
from muniment.models.progress import Progress, silent
from muniment.models.vocabulary import Standing

ENTRIES_REVISION = "entries revision"
"""This setting counts the changes to `entry`, so that a process knows when its copy is stale."""

BODIES_RESTORED = "bodies restored"
"""This setting counts the bodies that came after their headers, which change memory and move no head."""

_CHUNK = 500
_COLUMNS = (
    "id, object_id, fingerprint, standing, promotion_state, scope, boundary, branch, kind, stakes, author, must_keep, "
    "recorded_at, since, until, data, routine"
)
_WRITE_MEMORY = f"REPLACE INTO memory (number, {_COLUMNS}) VALUES (?{', ?' * len(_COLUMNS.split())})"
_WRITE_ENTRY = f"REPLACE INTO entry VALUES (?{', ?' * len(Entry._fields)})"


class _Stored(NamedTuple):
    number: int
    fingerprint: str | None
    entry: Entry | None


def project(db: Connection, roster: Roster, memory_ids: Iterable[str], progress: Progress = silent) -> None:
    """Refold these memories, and those in their lines of succession."""
    ledger = Ledger(db)
    ids = list(memory_ids)
    done: set[str] = set()
    entries_changed = False
    for start in range(0, len(ids), _CHUNK):
        progress("Indexing", start, len(ids))
        wanted = set(ids[start : start + _CHUNK]) - done
        memories = fold(ledger.lines_of(wanted), roster)
        done |= memories.keys()
        stored = _stored(db, wanted | memories.keys())
        for memory_id in wanted & (stored.keys() - memories.keys()):
            entries_changed |= _remove(db, stored[memory_id].number)
        entries_changed |= _write(db, memories.values(), stored)
    if entries_changed:
        Settings(db).increment(ENTRIES_REVISION)


def project_receipt(db: Connection, number: int, event: Event) -> None:
    if event.type == EventType.PACKET_ISSUED and (issuance := body_of(event, Issuance)):
        row = (number, event.subject, issuance.request.recipient, issuance.issued_at)
        db.execute("REPLACE INTO receipt VALUES (?, ?, ?, ?)", row)


def _row(memory: Memory) -> tuple[object, ...]:
    claim = memory.claim
    standing = Standing.ERASED if memory.erased else memory.standing
    return (
        memory.id,
        object_id(memory),
        claim and fingerprint(claim.content),
        standing.value,
        standing.state.value,
        claim.scope if claim else "",
        memory.facts.boundary.value,
        memory.facts.branch,
        claim and claim.kind.value,
        claim and claim.stakes.value,
        claim and claim.author,
        memory.must_keep,
        memory.recorded_at,
        None if memory.erased else memory.since,
        memory.until,
        memory.model_dump_json(exclude_defaults=True),
        is_routine(memory),
    )


def _search_terms(claim: Claim) -> str:
    return " ".join(terms(" ".join((claim.content, claim.short_form, *claim.tags)), keep_stop_words=True))


def _stored(db: Connection, ids: Iterable[str]) -> dict[str, _Stored]:
    rows = db.execute(
        "SELECT memory.id, fingerprint, number, entry.* FROM json_each(?) JOIN memory ON memory.id = value "
        "LEFT JOIN entry USING (number)",
        (as_list(ids),),
    )
    return {
        memory_id: _Stored(number, text, None if has_entry is None else Entry._make(entry))
        for memory_id, text, number, has_entry, *entry in rows
    }


def _write(db: Connection, memories: Collection[Memory], stored: Mapping[str, _Stored]) -> bool:
    """Return whether an entry changed. It writes a table at a time, since FTS5 flushes between statements."""
    free = count(db.execute("SELECT coalesce(max(number), 0) + 1 FROM memory").fetchone()[0])
    before = [stored.get(memory.id) or _Stored(next(free), None, None) for memory in memories]
    rows, entries = list(map(_row, memories)), list(map(entry_of, memories))
    db.executemany(_WRITE_MEMORY, [(old.number, *row) for old, row in zip(before, rows, strict=True)])

    reworded = [(old, new) for old, new, row in zip(before, memories, rows, strict=True) if row[2] != old.fingerprint]
    db.executemany(
        "DELETE FROM memory_search WHERE rowid = ?", [(old.number,) for old, _ in reworded if old.fingerprint]
    )
    db.executemany(
        "INSERT INTO memory_search (rowid, terms) VALUES (?, ?)",
        [(old.number, _search_terms(new.claim)) for old, new in reworded if new.claim],
    )

    changed = [(old.number, entry) for old, entry in zip(before, entries, strict=True) if entry != old.entry]
    db.executemany("DELETE FROM entry WHERE number = ?", [(number,) for number, entry in changed if not entry])
    db.executemany(_WRITE_ENTRY, [(number, *entry) for number, entry in changed if entry])
    return bool(changed)


def _remove(db: Connection, number: int) -> bool:
    db.execute("DELETE FROM memory WHERE number = ?", (number,))
    db.execute("DELETE FROM memory_search WHERE rowid = ?", (number,))
    return bool(db.execute("DELETE FROM entry WHERE number = ?", (number,)).rowcount)
