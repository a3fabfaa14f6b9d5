"""A proposal's row says whether it is routine, so that the queues can pass over those that have lapsed."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("ALTER TABLE memory ADD COLUMN routine BOOLEAN NOT NULL DEFAULT 0")
    op.execute("DROP INDEX ix_memory_standing")
    op.execute("CREATE INDEX ix_memory_standing ON memory (standing, recorded_at, routine)")
