"""Entries gain what selection needs for conditions and moments, and sessions get a table."""

from alembic import op

revision = "0002"
down_revision = "0001"

_STATEMENTS = """
ALTER TABLE entry ADD COLUMN condition VARCHAR;
ALTER TABLE entry ADD COLUMN guard INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entry ADD COLUMN decided INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entry ADD COLUMN generality INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entry ADD COLUMN contested BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE entry ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entry ADD COLUMN says VARCHAR;
ALTER TABLE entry ADD COLUMN file VARCHAR;
CREATE TABLE session (name VARCHAR NOT NULL PRIMARY KEY, written_at INTEGER NOT NULL, data BLOB NOT NULL)
"""


def upgrade() -> None:
    # The audit looks for the first release's faults only among the events that it wrote.
    op.execute("INSERT INTO setting SELECT 'last event of the first release', coalesce(max(number), 0) FROM event")
    for statement in _STATEMENTS.split(";"):
        op.execute(statement)
