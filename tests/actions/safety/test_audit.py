import shutil
from contextlib import closing
from pathlib import Path

import pytest

from muniment.app.actions.review import dispositions, writing
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.undo import undo
from muniment.app.actions.safety.audit import audit, audit_home, rebuild
from muniment.app.actions.safety.backups import back_up
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.app.ledger.signatures import Signer
from muniment.app.store.safety import reprojection
from muniment.models.errors import Damaged
from muniment.models.ledger.events import EventType
from tests.support.forensics import PAGE, flip, tamper


@pytest.fixture
def lived_in(bench, monkeypatch):
    monkeypatch.setattr(reprojection, "_AT_A_TIME", 3)
    old = bench.confirm("Builds run on runner A", scope="shop")
    bench.confirm("Builds run on runner B", supersedes=old, scope="shop")
    writing.edit(bench.reviewer, [bench.confirm("Never migrate on Fridays")], {"content": "Never migrate at night"})
    dispositions.reject(bench.reviewer, [bench.propose("Use MongoDB")], reason="We have no one to run it")
    undo(bench.reviewer)
    erase(bench.reviewer, bench.confirm("The door code is in the drawer"))
    bench.packet(scope="shop")
    bench.propose("Logs are kept for a month")
    return bench


def problems(bench):
    return " ".join(audit(bench.workspace).problems)


def test_a_workspace_that_nobody_tampered_with_passes(lived_in):
    found = audit(lived_in.workspace)
    assert (found.ok, found.problems) == (True, ())
    assert found.events == sum(head.seq for head in lived_in.workspace.heads().values())


@pytest.mark.parametrize(
    ("table", "statement"),
    [
        ("memory", "UPDATE memory SET standing = 'confirmed' WHERE standing = 'pending'"),
        ("memory", "UPDATE memory SET data = replace(data, 'runner B', 'runner C')"),
        ("memory", "DELETE FROM memory WHERE number = 2"),
        ("memory", "UPDATE memory SET id = 'm-invented' WHERE number = 2"),
        ("entry", "UPDATE entry SET rowid = 999 WHERE rowid = (SELECT min(rowid) FROM entry)"),
        ("mention", "DELETE FROM mention WHERE event = 3"),
        ("mention", "INSERT INTO mention VALUES ('m-invented', 2)"),
        ("chain", "UPDATE chain SET seq = seq - 1"),
        ("critical_type", "DELETE FROM critical_type"),
        ("entry", "UPDATE entry SET weight = weight + 1"),
        ("entry", "DELETE FROM entry"),
        ("receipt", "UPDATE receipt SET recipient = 'another'"),
        ("memory_search", "UPDATE memory_search SET terms = 'nothing' WHERE rowid = 2"),
        ("memory_search", "INSERT INTO memory_search (rowid, terms) VALUES (999, 'stowaway')"),
    ],
)
def test_an_edited_projection_is_named_and_rebuilt(lived_in, table, statement):
    before = lived_in.in_force(), lived_in.packet(scope="shop").text
    tamper(lived_in.workspace, statement)
    assert f"The table {table} " in problems(lived_in)
    rebuild(lived_in.workspace)
    assert audit(lived_in.workspace).ok
    assert (lived_in.in_force(), lived_in.packet(scope="shop").text) == before


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        (
            "UPDATE event SET body = replace(body, 'runner A', 'runner Z') WHERE number = 2",
            "not the one that was signed",
        ),
        ("UPDATE event SET signature = zeroblob(64) WHERE number = 2", "actor's signature"),
        ("UPDATE event SET signed = replace(signed, 'internal', 'public') WHERE number = 2", "actor's signature"),
        ("UPDATE event SET signed = 7 WHERE number = 2", "cannot be read"),
        ("UPDATE event SET at = at + 1 WHERE number = 2", "filed under another"),
        ("UPDATE event SET seq = 'last' WHERE number = 2", "filed under another"),
        ("DELETE FROM event WHERE number = 2", "lacks event 1"),
        ("DELETE FROM event", "empty"),
    ],
)
def test_an_edited_ledger_is_named_and_never_rebuilt_from(lived_in, statement, named):
    tamper(lived_in.workspace, statement)
    assert named in problems(lived_in)
    with pytest.raises(Damaged, match="restore"):
        rebuild(lived_in.workspace)


def test_a_body_removed_without_a_tombstone_is_named_even_after_a_rebuild(bench):
    memory = bench.confirm("Never migrate on Fridays")
    tamper(bench.workspace, "UPDATE event SET salt = NULL, body = NULL WHERE number = 2")
    rebuild(bench.workspace)
    assert f"about {memory}, is gone without a tombstone" in problems(bench)


def test_a_well_signed_event_from_a_stranger_is_named(bench):
    with bench.workspace.writing() as change:
        change.append(EventType.DEVICE_AUTHORISED, ["roster"], reviewer=Signer(bytes(32)))
    assert "does not know" in problems(bench)


@pytest.mark.parametrize(("remember", "keeper"), [(Workspace.keep_safe, "heads.json"), (back_up, "the backup")])
def test_a_chain_cut_short_is_caught_against_heads_kept_elsewhere(bench, remember, keeper):
    bench.workspace.keep_safe()
    dispositions.retract(bench.reviewer, [bench.confirm("Backups are encrypted")])
    remember(bench.workspace)
    tamper(bench.workspace, "DELETE FROM event WHERE number = (SELECT max(number) FROM event)")
    rebuild(bench.workspace)
    assert "shortened" in problems(bench)
    assert keeper in problems(bench)


def test_later_work_does_not_cover_up_an_older_database_put_back(cli, tmp_path):
    home = Home.default()
    cli("propose", "Builds run on runner A")
    shutil.copy(home.database, tmp_path / "older.db")
    cli("propose", "Never migrate on Fridays")
    shutil.copy(tmp_path / "older.db", home.database)
    for number in range(3):
        cli("propose", f"Later note {number}")
    assert "shortened or rewritten" in cli.json("audit", status=1)["problems"][0]

    cli("backup", "-o", tmp_path / "now")
    cli("restore", tmp_path / "now", "--replace", "--no-keyring", *cli.unlock)
    assert cli.json("audit")["ok"]


def test_a_copy_of_the_folder_passes_and_leaves_the_original_passing(cli, tmp_path, monkeypatch):
    cli("propose", "Builds run on runner A")
    original = Home.default()
    shutil.copytree(original.path, tmp_path / "copy")
    monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / "copy"))
    cli("propose", "Only in the copy")
    assert cli.json("audit")["ok"]
    assert audit_home(original).ok


def test_a_flipped_byte_in_any_page_fails_the_audit(lived_in):
    home = lived_in.workspace.home
    lived_in.workspace.close()
    for offset in range(100, home.database.stat().st_size, PAGE):
        flip(home.database, offset)
        assert "damaged" in audit_home(home).problems[0]
        flip(home.database, offset)
    assert audit_home(home).ok


def test_a_flipped_byte_in_the_vault_or_a_backup_fails_the_audit(bench):
    for path in (bench.workspace.home.vault, Path(back_up(bench.workspace).path)):
        flip(path, path.stat().st_size // 2)
        assert path.name in problems(bench)


def test_writers_carry_on_during_an_audit_and_do_not_fail_it(lived_in):
    with closing(Workspace.open(lived_in.workspace.home, timeout=0)) as other:
        lived_in.workspace, audited = other, lived_in.workspace
        stages = []

        def write_meanwhile(stage, done, total):
            stages.append(lived_in.propose(f"Written while {stage}"))
            other.keep_safe()

        assert audit(audited, write_meanwhile).ok
    assert len(stages) > 1
