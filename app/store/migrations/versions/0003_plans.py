"""An entry notes from when a plan may be served as upcoming."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("ALTER TABLE entry ADD COLUMN announced INTEGER")
