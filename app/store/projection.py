"""Writing what the rules make of the events into the tables that reads use."""

from collections.abc import Iterable, Mapping

from muniment.app.governance.authority import Roster
from muniment.app.governance.records import object_id
from muniment.app.governance.screening import fingerprint
from muniment.app.governance.state import fold
from muniment.app.ledger.events import body_of
from muniment.app.packets.corpus import Entry, entry_of
from muniment.app.packets.terms import terms
from muniment.app.store.database import Connection
from muniment.app.store.ledger import Ledger, as_list
from muniment.app.store.settings import Settings
from muniment.models.events import Event, EventType
from muniment.models.memory import Memory
from muniment.models.packet import Issuance
from muniment.models.progress import Progress, silent
from muniment.models.vocabulary import Standing

ENTRIES_REVISION = "entries revision"
"""Counts the changes to `entry`, so that a process knows when its copy is stale."""

_CHUNK = 500
_COLUMNS = (
    "id, object_id, fingerprint, standing, promotion_state, scope, boundary, branch, kind, stakes, author, must_keep, "
    "recorded_at, since, until, data"
)
_WRITE_MEMORY = f"REPLACE INTO memory (number, {_COLUMNS}) VALUES (?{', ?' * len(_COLUMNS.split())})"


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
            entries_changed |= _remove(db, stored[memory_id][0])
        entries_changed |= _write(db, memories.values(), stored)
    if entries_changed:
        settings = Settings(db)
        settings.put(ENTRIES_REVISION, settings.get(ENTRIES_REVISION, 0) + 1)


def project_receipt(db: Connection, number: int, event: Event) -> None:
    if event.type == EventType.PACKET_ISSUED and (issuance := body_of(event, Issuance)):
        manifest = issuance.manifest
        items = f" {' '.join(item.id for item in manifest.items)} "
        row = (number, event.subject, manifest.request.recipient, issuance.issued_at, items)
        db.execute("REPLACE INTO receipt VALUES (?, ?, ?, ?, ?)", row)


def memory_row(memory: Memory) -> tuple[object, ...]:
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
    )


def search_terms(memory: Memory) -> str:
    claim = memory.wording
    return " ".join(terms(" ".join((claim.content, claim.short_form, *claim.tags)), keep_stop_words=True))


def _stored(db: Connection, ids: Iterable[str]) -> dict[str, tuple[int, str | None]]:
    query = "SELECT id, number, fingerprint FROM memory WHERE id IN (SELECT value FROM json_each(?))"
    return {memory_id: (number, text) for memory_id, number, text in db.execute(query, (as_list(ids),))}


def _write(db: Connection, memories: Iterable[Memory], stored: Mapping[str, tuple[int, str | None]]) -> bool:
    """True if an entry changed."""
    changed, unindexed = False, []
    for memory in memories:
        number, indexed_text = stored.get(memory.id, (None, None))
        row = memory_row(memory)
        number = db.execute(_WRITE_MEMORY, (number, *row)).lastrowid
        if row[2] != indexed_text:
            if indexed_text:
                db.execute("DELETE FROM memory_search WHERE rowid = ?", (number,))
            if memory.claim:
                unindexed.append((number, search_terms(memory)))
        changed |= _write_entry(db, number, entry_of(memory))
    # Together, since FTS5 flushes its buffer whenever another statement comes between.
    db.executemany("INSERT INTO memory_search (rowid, terms) VALUES (?, ?)", unindexed)
    return changed


def _write_entry(db: Connection, number: int | None, entry: Entry | None) -> bool:
    if entry is None:
        return bool(db.execute("DELETE FROM entry WHERE number = ?", (number,)).rowcount)
    if db.execute("SELECT * FROM entry WHERE number = ?", (number,)).fetchone() == (number, *entry):
        return False
    db.execute("REPLACE INTO entry VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (number, *entry))
    return True


def _remove(db: Connection, number: int) -> bool:
    db.execute("DELETE FROM memory WHERE number = ?", (number,))
    db.execute("DELETE FROM memory_search WHERE rowid = ?", (number,))
    return bool(db.execute("DELETE FROM entry WHERE number = ?", (number,)).rowcount)
