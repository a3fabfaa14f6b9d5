"""Entries gain their place in the file that they were imported from."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.execute("ALTER TABLE entry ADD COLUMN section VARCHAR")
    op.execute("ALTER TABLE entry ADD COLUMN line INTEGER NOT NULL DEFAULT 0")
