"""Settings are this installation's own notes, as JSON under a name.

They are not signed. None can put a memory in force, but they do hold each folder's project, the mirror's address and
the counts behind rate limits.
"""

from typing import TypeVar, cast

import orjson

from muniment.app.store.database import Connection

T = TypeVar("T")


class Settings:
    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def get(self, name: str, default: T) -> T:
        row = self._db.execute("SELECT value FROM setting WHERE name = ?", (name,)).fetchone()
        return cast(T, orjson.loads(row[0])) if row else default

    def put(self, name: str, value: object) -> None:
        query = "INSERT INTO setting VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2"
        self._db.execute(query, (name, orjson.dumps(value, default=list).decode()))

    def replace_stored(self, name: str, before: str | None, after: str) -> None:
        """Change a setting's stored JSON, unless another writer has changed it since it was `before`."""
        query = "INSERT INTO setting VALUES (?1, ?3) ON CONFLICT DO UPDATE SET value = ?3 WHERE value = ?2"
        self._db.execute(query, (name, before, after))

    def increment(self, name: str) -> None:
        self.put(name, self.get(name, 0) + 1)

    def remove(self, name: str) -> None:
        self._db.execute("DELETE FROM setting WHERE name = ?", (name,))
