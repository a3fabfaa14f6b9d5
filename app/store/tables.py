"""This module declares the schema. `event` is the truth, and most other tables are projections or caches.

`setting`, `manifest` and `session` hold this device's own notes. Importing SQLModel takes half a second, so queries
are plain SQL and the program never imports this. A test checks that the migrations build these tables.
"""

from sqlalchemy import Index, UniqueConstraint, text
from sqlmodel import Field, SQLModel

_CHECK_FROM = "json_extract(data, '$.check_from')"


class EventRow(SQLModel, table=True):
    __tablename__ = "event"
    __table_args__ = (UniqueConstraint("chain", "seq"),)

    number: int = Field(primary_key=True)
    """It gives the order of arrival on this device."""
    id: str = Field(unique=True)
    chain: str
    seq: int
    at: int
    signed: bytes
    signature: bytes
    salt: bytes | None
    body: bytes | None


class MentionRow(SQLModel, table=True):
    __tablename__ = "mention"
    __table_args__ = ({"sqlite_with_rowid": False},)

    subject: str = Field(primary_key=True)
    event: int = Field(primary_key=True)


class ChainRow(SQLModel, table=True):
    __tablename__ = "chain"

    id: str = Field(primary_key=True)
    seq: int
    hash: str
    at: int
    tick: int


class CriticalTypeRow(SQLModel, table=True):
    """It lets a running process notice that a newer one wrote something that it does not understand."""

    __tablename__ = "critical_type"

    type: str = Field(primary_key=True)
    format: int = Field(primary_key=True)


class SettingRow(SQLModel, table=True):
    """These are this installation's own unsigned notes. `settings.py` says what they may decide."""

    __tablename__ = "setting"

    name: str = Field(primary_key=True)
    value: str


class MemoryRow(SQLModel, table=True):
    """`number` is also the row's id in the full-text table, `memory_search`."""

    __tablename__ = "memory"
    __table_args__ = (
        Index("ix_memory_standing", "standing", "recorded_at", "routine"),
        Index("ix_memory_author", "author", "standing", "recorded_at"),
        Index("ix_memory_check_from", text(_CHECK_FROM), sqlite_where=text(f"{_CHECK_FROM} IS NOT NULL")),
    )

    number: int = Field(primary_key=True)
    id: str = Field(unique=True)
    object_id: str = Field(index=True)
    fingerprint: str | None = Field(index=True)
    standing: str
    promotion_state: str
    scope: str = Field(index=True)
    boundary: str
    branch: str | None
    kind: str | None
    stakes: str | None
    author: str | None
    must_keep: bool
    recorded_at: int
    since: int | None
    until: int
    data: str
    """It holds the whole `Memory`, as JSON."""
    routine: bool
    """It is a pending proposal, and nothing in itself asks for a person."""


class EntryRow(SQLModel, table=True):
    """This is a narrow copy of what packets choose from, so that a cold process reads little."""

    __tablename__ = "entry"
    __table_args__ = (Index("ix_entry_must_keep", "weight", sqlite_where=text("weight = 3")),)

    number: int = Field(primary_key=True)
    id: str
    scope: str
    boundary: int
    branch: str | None
    since: int
    until: int
    weight: int
    stakes: int
    terms: str | None
    condition: str | None
    guard: int
    decided: int
    generality: int
    contested: bool
    size: int
    says: str | None
    file: str | None
    announced: int | None
    section: str | None
    line: int


class SessionRow(SQLModel, table=True):
    """It notes what one agent's context already holds. Losing it only means that something is served again."""

    __tablename__ = "session"

    name: str = Field(primary_key=True)
    written_at: int
    data: bytes


class ReceiptRow(SQLModel, table=True):
    __tablename__ = "receipt"

    event: int = Field(primary_key=True)
    packet_id: str = Field(index=True)
    recipient: str = Field(index=True)
    issued_at: int


class ManifestRow(SQLModel, table=True):
    """These are the manifests of the packets that this device issued. They are backed up, and never mirrored."""

    __tablename__ = "manifest"

    packet_id: str = Field(primary_key=True)
    data: bytes
    """It is JSON, compressed with zlib."""


class VectorRow(SQLModel, table=True):
    """The trigger `forget_erased` removes a memory from this cache and the next two when its text goes."""

    __tablename__ = "vector"
    __table_args__ = ({"sqlite_autoincrement": True},)

    number: int = Field(primary_key=True)
    """It is never reused, so that a process can read only what is new."""
    id: str = Field(unique=True)
    model: str = Field(index=True)
    data: bytes


class PairRow(SQLModel, table=True):
    """A row is advice on how two memories bear on each other. `one` is the lower id."""

    __tablename__ = "pair"
    __table_args__ = ({"sqlite_with_rowid": False},)

    one: str = Field(primary_key=True)
    other: str = Field(primary_key=True, index=True)
    relation: str = Field(index=True)
    reason: str
    nearness: int


class ComparedRow(SQLModel, table=True):
    __tablename__ = "compared"
    __table_args__ = ({"sqlite_with_rowid": False},)

    id: str = Field(primary_key=True)
    method: str
