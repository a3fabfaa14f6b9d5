"""This migration creates the ledger and its projections."""

from alembic import op

revision = "0001"
down_revision = None

_STATEMENTS = """
CREATE TABLE event (
    number INTEGER NOT NULL PRIMARY KEY, id VARCHAR NOT NULL, chain VARCHAR NOT NULL, seq INTEGER NOT NULL,
    at INTEGER NOT NULL, signed BLOB NOT NULL, signature BLOB NOT NULL, salt BLOB, body BLOB,
    UNIQUE (id), UNIQUE (chain, seq)
);
CREATE TABLE mention (subject VARCHAR NOT NULL, event INTEGER NOT NULL, PRIMARY KEY (subject, event)) WITHOUT ROWID;
CREATE TABLE chain (
    id VARCHAR NOT NULL PRIMARY KEY, seq INTEGER NOT NULL, hash VARCHAR NOT NULL, at INTEGER NOT NULL,
    tick INTEGER NOT NULL
);
CREATE TABLE critical_type (type VARCHAR NOT NULL, format INTEGER NOT NULL, PRIMARY KEY (type, format));
CREATE TABLE setting (name VARCHAR NOT NULL PRIMARY KEY, value VARCHAR NOT NULL);
CREATE TABLE memory (
    number INTEGER NOT NULL PRIMARY KEY, id VARCHAR NOT NULL, object_id VARCHAR NOT NULL, fingerprint VARCHAR,
    standing VARCHAR NOT NULL, promotion_state VARCHAR NOT NULL, scope VARCHAR NOT NULL, boundary VARCHAR NOT NULL,
    branch VARCHAR, kind VARCHAR, stakes VARCHAR, author VARCHAR, must_keep BOOLEAN NOT NULL,
    recorded_at INTEGER NOT NULL, since INTEGER, until INTEGER NOT NULL, data VARCHAR NOT NULL,
    UNIQUE (id)
);
CREATE INDEX ix_memory_object_id ON memory (object_id);
CREATE INDEX ix_memory_fingerprint ON memory (fingerprint);
CREATE INDEX ix_memory_scope ON memory (scope);
CREATE INDEX ix_memory_standing ON memory (standing, recorded_at);
CREATE INDEX ix_memory_author ON memory (author, standing, recorded_at);
CREATE INDEX ix_memory_check_from ON memory (json_extract(data, '$.check_from'))
    WHERE json_extract(data, '$.check_from') IS NOT NULL;
CREATE TABLE entry (
    number INTEGER NOT NULL PRIMARY KEY, id VARCHAR NOT NULL, scope VARCHAR NOT NULL, boundary INTEGER NOT NULL,
    branch VARCHAR, since INTEGER NOT NULL, until INTEGER NOT NULL, weight INTEGER NOT NULL, stakes INTEGER NOT NULL,
    terms VARCHAR
);
CREATE INDEX ix_entry_must_keep ON entry (weight) WHERE weight = 3;
CREATE TABLE receipt (
    event INTEGER NOT NULL PRIMARY KEY, packet_id VARCHAR NOT NULL, recipient VARCHAR NOT NULL,
    issued_at INTEGER NOT NULL
);
CREATE INDEX ix_receipt_packet_id ON receipt (packet_id);
CREATE INDEX ix_receipt_recipient ON receipt (recipient);
CREATE TABLE manifest (packet_id VARCHAR NOT NULL PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE vector (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, id VARCHAR NOT NULL, model VARCHAR NOT NULL, data BLOB NOT NULL,
    UNIQUE (id)
);
CREATE INDEX ix_vector_model ON vector (model);
CREATE TABLE pair (
    one VARCHAR NOT NULL, other VARCHAR NOT NULL, relation VARCHAR NOT NULL, reason VARCHAR NOT NULL,
    nearness INTEGER NOT NULL, PRIMARY KEY (one, other)
) WITHOUT ROWID;
CREATE INDEX ix_pair_other ON pair (other);
CREATE INDEX ix_pair_relation ON pair (relation);
CREATE TABLE compared (id VARCHAR NOT NULL PRIMARY KEY, method VARCHAR NOT NULL) WITHOUT ROWID;
CREATE VIRTUAL TABLE memory_search USING fts5(terms, tokenize = "ascii tokenchars '+#'");
INSERT INTO memory_search (memory_search, rank) VALUES ('secure-delete', 1)
"""

# A memory's row is always replaced whole, so losing its text is an insert.
_FORGET_ERASED = """
CREATE TRIGGER forget_erased AFTER INSERT ON memory WHEN new.fingerprint IS NULL BEGIN
    DELETE FROM vector WHERE id = new.id;
    DELETE FROM pair WHERE one = new.id OR other = new.id;
    DELETE FROM compared WHERE id = new.id;
END
"""


def upgrade() -> None:
    for statement in (*_STATEMENTS.split(";"), _FORGET_ERASED):
        op.execute(statement)
