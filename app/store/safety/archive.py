"""A backup is an uncompressed zip of a label and a SQLCipher database with the events, settings and manifests.

Projections are left out. A restore rebuilds them, so a backup outlives any schema and carries no tampered row along.
"""

import shutil
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import orjson

from muniment.app.store.database import Database, vacuum
from muniment.app.store.ledger import as_list
from muniment.app.store.safety.first_release import LAST_EVENT
from muniment.models.errors import Damaged, UpgradeNeeded
from muniment.models.ledger.events import FORMAT, Exhibit, Head, Heads
from muniment.models.safety import BackupLabel

LATER_TOMBSTONES = "tombstones since the backup"
"""A scrubbed backup keeps later tombstones in this setting. They cannot join its chains, which end before them."""

_LABEL = "label.json"
_LEDGER = "ledger.db"
_LARGEST_LABEL = 2**22
_EVENT = "number, id, chain, seq, at, signed, signature, salt, body"


def copy_out(database: Database, copy: Path) -> Heads:
    """Copy the database in one consistent reading, which keeps no writer waiting."""
    with database.attached(copy) as db:
        db.execute("BEGIN")
        db.execute(f"CREATE TABLE copy.event AS SELECT {_EVENT} FROM main.event")
        db.execute("CREATE TABLE copy.setting (name PRIMARY KEY, value)")
        db.execute("INSERT INTO copy.setting SELECT name, value FROM main.setting")
        db.execute("CREATE TABLE copy.manifest AS SELECT packet_id, data FROM main.manifest")
        rows = db.execute("SELECT chain, max(seq), id FROM main.event GROUP BY chain").fetchall()
        db.execute("COMMIT")
    return {chain: Head(seq, last) for chain, seq, last in rows}


def copy_in(database: Database, copy: Path) -> None:
    """Copy a backup into a new database, whose projections are then still to be built."""
    with database.attached(copy) as db:
        db.execute("BEGIN IMMEDIATE")
        db.execute(f"INSERT INTO main.event ({_EVENT}) SELECT {_EVENT} FROM copy.event")
        # A backup from any later release brings its own value for this setting, in the next statement.
        db.execute("REPLACE INTO main.setting SELECT ?, coalesce(max(number), 0) FROM main.event", (LAST_EVENT,))
        db.execute("REPLACE INTO main.setting (name, value) SELECT name, value FROM copy.setting")
        db.execute("INSERT INTO main.manifest (packet_id, data) SELECT packet_id, data FROM copy.manifest")
        db.execute("COMMIT")


def erase_in(database: Database, copy: Path, event_ids: Collection[str], tombstones: Collection[Exhibit]) -> bool:
    """Erase these bodies from the copy, and say whether it held any of them."""
    with database.attached(copy) as db:
        erased = db.execute(
            "UPDATE copy.event SET salt = NULL, body = NULL "
            "WHERE body NOT NULL AND id IN (SELECT value FROM json_each(?))",
            (as_list(event_ids),),
        ).rowcount
        if erased:
            row = db.execute("SELECT value FROM copy.setting WHERE name = ?", (LATER_TOMBSTONES,)).fetchone()
            kept = [*orjson.loads(row[0] if row else "[]"), *(each.as_json() for each in tombstones)]
            db.execute("REPLACE INTO copy.setting VALUES (?, ?)", (LATER_TOMBSTONES, as_list(kept)))
            vacuum(db, "copy")
    return bool(erased)


def pack(file: BinaryIO, label: BackupLabel, copy: Path) -> None:
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(_LABEL, label.model_dump_json())
        archive.write(copy, _LEDGER)


def unpack(path: Path, copy: Path) -> None:
    with _opened(path) as archive, archive.open(_LEDGER) as packed, copy.open("wb") as file:
        shutil.copyfileobj(packed, file)


def require_whole(path: Path) -> None:
    with _opened(path) as archive:
        if archive.testzip():
            raise zipfile.BadZipFile


def label_of(path: Path) -> BackupLabel:
    with _opened(path) as archive, archive.open(_LABEL) as packed:
        fields = orjson.loads(packed.read(_LARGEST_LABEL))
        if fields["format"] > FORMAT:
            raise UpgradeNeeded("This backup")
        return BackupLabel.model_validate(fields)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """Nothing compressed is accepted, so what comes out is no larger than the file."""
    try:
        with zipfile.ZipFile(path) as archive:
            if any(each.compress_type != zipfile.ZIP_STORED or each.header_offset < 0 for each in archive.infolist()):
                raise zipfile.BadZipFile
            yield archive
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError, EOFError, RuntimeError):
        raise Damaged(f"{path} is not a Muniment backup, or is damaged.", "Try another backup.") from None
