"""This device keeps notes of what each agent's context holds, so that nothing is served to it twice."""

import zlib

from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import DAY
from muniment.models.packets.sessions import SessionNotes

_KEPT_FOR = 14 * DAY


def notes_of(view: ReadTransaction, key: str) -> SessionNotes | None:
    row = view.db.execute("SELECT data FROM session WHERE name = ?", (key,)).fetchone()
    return decoded_notes(row[0]) if row else None


def decoded_notes(data: bytes) -> SessionNotes:
    return SessionNotes.model_validate_json(zlib.decompress(data))


def keep_notes(view: ReadTransaction, key: str, notes: SessionNotes) -> None:
    if key:
        data = zlib.compress(notes.model_dump_json(exclude_defaults=True).encode(), 1)
        view.db.execute("REPLACE INTO session VALUES (?, ?, ?)", (key, view.wall, data))


def forget_old_sessions(view: ReadTransaction) -> None:
    view.db.execute("DELETE FROM session WHERE written_at < ?", (view.wall - _KEPT_FOR,))


def last_event(view: ReadTransaction) -> int:
    return int(view.db.execute("SELECT coalesce(max(number), 0) FROM event").fetchone()[0])


def reviewed_since(view: ReadTransaction, number: int) -> list[str]:
    """Return the memories that a reviewer's events have named since that one arrived, newest first."""
    query = """
        SELECT CAST(signed AS TEXT) ->> '$.subjects[0]' AS subject FROM event
        WHERE number > ? AND +chain GLOB 'r-*' AND subject GLOB 'm-*' ORDER BY number DESC LIMIT 5000
    """
    return list(dict.fromkeys(subject for (subject,) in view.db.execute(query, (number,))))
