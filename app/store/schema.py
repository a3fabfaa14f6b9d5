"""This module brings a database to the schema that this release reads."""

from pathlib import Path
from typing import cast

from muniment.app.store.database import Connection, Database, explained
from muniment.models.errors import UpgradeNeeded

SCHEMA = "0005"
"""This is the newest alembic revision. Comparing it costs one query, and importing alembic half a second."""

MIGRATIONS = Path(__file__).with_name("migrations")


def revision(connection: Connection) -> str:
    """Return the database's revision, which is empty for a new file."""
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
        return ""
    return str(connection.execute("SELECT coalesce(max(version_num), '') FROM alembic_version").fetchone()[0])


def require_current(connection: Connection) -> None:
    if revision(connection) > SCHEMA:
        raise UpgradeNeeded("This workspace")


def is_behind(database: Database) -> bool:
    with database.transaction(write=False) as connection:
        require_current(connection)
        return revision(connection) < SCHEMA


def is_new(database: Database) -> bool:
    with database.transaction(write=False) as connection:
        return not revision(connection)


def migrate(database: Database, root: str) -> None:
    """Run all pending migrations and then fill the projections anew from the events, in one transaction."""
    from alembic import command
    from alembic.config import Config
    from sqlalchemy import NullPool, create_engine
    from sqlcipher3 import dbapi2

    from muniment.app.store.safety.reprojection import reproject

    engine = create_engine(
        "sqlite://", module=dbapi2, creator=database.connect, poolclass=NullPool, hide_parameters=True
    )
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with explained(), engine.begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        db = cast("Connection", connection.connection.driver_connection)
        before = revision(db)
        command.upgrade(config, "head")
        if "" < before < SCHEMA:
            reproject(db, root)
