import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine
from sqlcipher3 import dbapi2

from muniment.app.actions.intake.propose import as_agent, propose
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.app.store import schema, tables
from muniment.models.memories.claim import Draft


@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_the_migrations_build_the_declared_tables(bench):
    engine = create_engine("sqlite://", module=dbapi2, creator=bench.workspace.database.connect, poolclass=NullPool)
    with engine.connect() as connection:
        ours = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith("memory_search")}
        context = MigrationContext.configure(connection, opts=ours)
        assert compare_metadata(context, tables.SQLModel.metadata) == []
        assert context.get_current_revision() == schema.SCHEMA


def test_no_file_holds_plain_text(bench):
    bench.confirm("Zebra crossing.")
    files = [each for each in bench.workspace.home.path.rglob("*") if each.is_file()]
    assert bench.workspace.home.database in files
    assert not [each for each in files if b"Zebra" in each.read_bytes() or b"SQLite format" in each.read_bytes()]


def test_a_copied_workspace_starts_new_chains(bench, tmp_path):
    bench.propose("One.")
    before = bench.workspace.heads()
    bench.workspace.close()
    with Workspace.open(Home(shutil.copytree(bench.workspace.home.path, tmp_path / "copy"))) as copy:
        propose(copy, Draft(content="Two."), as_agent("codex"))
        assert before.items() < copy.heads().items()
