"""This module opens connections to the one SQLCipher file, and explains its failures to a person."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from sqlcipher3 import dbapi2

from muniment.models.errors import Damaged, MunimentError, Unavailable

if TYPE_CHECKING:
    from sqlite3 import Connection
else:
    Connection = dbapi2.Connection

__all__ = ["Connection", "Database"]

RESTORE = "Run `muniment restore FILE --replace`; `muniment backup --list` names the automatic backups."

# Earlier versions can lose commits when several processes write and checkpoint one WAL file.
_OLDEST_SAFE_SQLITE = (3, 51, 3)
_IDLE_KEPT = 3


class Busy(Unavailable):
    """Another writer holds the lock."""


class Database:
    def __init__(self, path: Path, key: bytes, timeout: float = 30) -> None:
        """`timeout` is how many seconds a write waits for another process's to end."""
        if dbapi2.sqlite_version_info < _OLDEST_SAFE_SQLITE:
            raise Unavailable(f"SQLite {dbapi2.sqlite_version} can lose writes.", "Install sqlcipher3 0.6.4 or later.")
        self.path = path
        self._key = key
        self._timeout = timeout
        self._idle: deque[Connection] = deque(maxlen=_IDLE_KEPT)
        """The one used last is lent first, since a write through one connection empties the others' page caches."""
        self._within: set[int] = set()
        """These threads are in a transaction."""
        self._file: int | None = None

    def connect(self) -> Connection:
        """Return a new connection, which the caller must close."""
        connection = dbapi2.connect(self.path, timeout=self._timeout, isolation_level=None, check_same_thread=False)
        for pragma in (
            "cipher_log_level = NONE",
            "cipher_default_compatibility = 4",  # Each major version of SQLCipher has other defaults.
            f"key = \"x'{self._key.hex()}'\"",
            "journal_mode = WAL",
            "synchronous = FULL",
            "fullfsync = ON",  # Without this, macOS leaves a commit in the drive's own cache.
            "secure_delete = ON",
            "temp_store = MEMORY",  # SQLCipher does not encrypt the files of sorts and journals.
            "cache_size = -65536",
        ):
            connection.execute(f"PRAGMA {pragma}")
        return cast(Connection, connection)

    @contextmanager
    def transaction(self, *, write: bool, timeout: float | None = None) -> Iterator[Connection]:
        """A write takes the lock at once, since upgrading a read would fail instead of waiting.

        `timeout` shortens the wait for the lock, after which `Busy` is raised.
        """
        with explained(), self._borrowed() as connection:
            with self._waiting_at_most(connection, timeout):
                # A read that upgraded itself to a write would fail at once if another process were writing.
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                self._require_same_file()
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    @contextmanager
    def afresh(self) -> Iterator[Connection]:
        """Give the block a connection of its own, with nothing cached. What it leaves uncommitted is dropped."""
        with explained(), closing(self.connect()) as connection:
            yield connection

    @contextmanager
    def attached(self, path: Path) -> Iterator[Connection]:
        """Give the block a connection to which a scratch file is attached as `copy`, under the same key."""
        with self.afresh() as connection:
            connection.execute("ATTACH ? AS copy KEY ?", (str(path), f"x'{self._key.hex()}'"))
            connection.execute("PRAGMA copy.journal_mode = OFF")
            connection.execute("PRAGMA copy.synchronous = OFF")
            yield connection

    def purge(self) -> bool:
        """Leave no trace of deleted rows in the file or its log. Return false if a reader prevented that.

        `secure_delete` is not enough: splitting a page leaves stale copies of its rows in the unused middle.
        """
        with self.afresh() as connection:
            vacuum(connection, "main")
            return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def close(self) -> None:
        """A connection that is in use closes when its transaction ends."""
        idle, self._idle = self._idle, deque(maxlen=_IDLE_KEPT)
        while idle:
            idle.pop().close()

    @contextmanager
    def _waiting_at_most(self, connection: Connection, timeout: float | None) -> Iterator[None]:
        if timeout is None or timeout >= self._timeout:
            yield
            return
        connection.execute(f"PRAGMA busy_timeout = {int(1000 * timeout)}")
        try:
            yield
        finally:
            connection.execute(f"PRAGMA busy_timeout = {int(1000 * self._timeout)}")

    def _require_same_file(self) -> None:
        """An open file outlives its name, and what was written to it then would be lost."""
        file = self.path.stat().st_ino if self.path.exists() else 0
        if self._file not in (None, file):
            raise Unavailable("The workspace was restored or moved while this was running.", "Restart it.")
        self._file = file

    @contextmanager
    def _borrowed(self) -> Iterator[Connection]:
        """Lend the connection that was used last, whichever thread used it."""
        idle, thread = self._idle, threading.get_ident()
        if thread in self._within:
            raise RuntimeError("Transactions do not nest.")
        try:
            connection = idle.pop()
        except IndexError:
            connection = self.connect()
        self._within.add(thread)
        try:
            yield connection
        finally:
            self._within.remove(thread)
            if idle is self._idle:
                idle.append(connection)
            else:
                connection.close()


def vacuum(connection: Connection, schema: str) -> None:
    """Rewrite a database through a temporary file, so that the memory needed does not grow with its size.

    Unlike other temporary files, this one is an attached database, which SQLCipher encrypts with the main key.
    """
    connection.execute("PRAGMA temp_store = FILE")
    connection.execute(f"PRAGMA {schema}.cache_size = -8192")
    connection.execute(f"VACUUM {schema}")
    connection.execute("PRAGMA temp_store = MEMORY")


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (dbapi2.IntegrityError, dbapi2.ProgrammingError):
        raise
    except dbapi2.DatabaseError as error:
        raise _explain(error) from error


def _explain(error: Any) -> MunimentError:
    said = str(error)
    if "locked" in said or "busy" in said:
        return Busy("The database is busy with another long write. Nothing was saved.", "Try again shortly.")
    if "full" in said or "I/O" in said:
        return Unavailable("The disk is full or failing. Nothing was saved.", "Free some space, then try again.")
    if "readonly" in said or "unable to open" in said:
        return Unavailable("The workspace's folder cannot be written. Nothing was saved.", "Check its permissions.")
    return Damaged(f"The database is damaged, or its key is wrong ({said}).", RESTORE)
