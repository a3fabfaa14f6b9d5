import shutil
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from muniment.app.actions.review.restore import restore
from muniment.app.actions.safety.audit import audit_home
from muniment.app.actions.safety.backups import automatic_backups, back_up
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.app.store import schema
from muniment.models.errors import Damaged, Unavailable
from muniment.models.instants import DAY
from tests.bench import PASSPHRASE, Cli
from tests.support.forensics import flip

RULE = "Never migrate on Fridays"


@pytest.fixture
def backup(cli, tmp_path):
    cli("promote", cli.json("propose", RULE)["id"], *cli.unlock)
    cli("backup", "-o", tmp_path / "backup")
    return tmp_path / "backup"


def contents(cli, *listing):
    return [record["content"] for record in cli.json("list", *listing)]


def test_a_new_machine_needs_only_the_file_and_the_passphrase(cli, backup, tmp_path, monkeypatch):
    cli("trust", "export", "-o", tmp_path / "root")
    cli("packet", "--purpose", "migrate", "--recipient", "codex", "-o", tmp_path / "old")
    before = cli.json("list")
    shutil.rmtree(Home.default().path)
    monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / "another" / "machine"))

    cli("restore", backup, "--no-keyring", *cli.unlock)
    assert cli.json("list") == before
    assert cli.json("search", "Fridays")[0]["content"] == RULE
    cli("packet", "--purpose", "migrate", "--recipient", "codex", "-o", tmp_path / "new")
    for packet in ("old", "new"):
        assert cli.json("verify", tmp_path / packet, "--trust", tmp_path / "root")["reproducible"]
    cli("promote", cli.json("propose", "Life goes on")["id"], *cli.unlock)
    assert cli.json("audit")["ok"]


def test_the_recovery_code_restores_too(bench, tmp_path):
    bench.confirm(RULE)
    back_up(bench.workspace, tmp_path / "backup")
    restore(Home(tmp_path / "new"), tmp_path / "backup", bench.recovery_code, use_keyring=False)
    with Workspace.open(Home(tmp_path / "new")) as restored:
        assert restored.id == bench.workspace.id
        assert restored.device.key != bench.workspace.device.key
        assert restored.heads().keys() > bench.workspace.heads().keys()


def test_with_the_recovery_code_a_passphrase_given_is_the_new_one(bench, tmp_path, capsys, monkeypatch):
    cli, memory, file = Cli(tmp_path, capsys), bench.propose(RULE), back_up(bench.workspace).path
    (tmp_path / "code").write_text(bench.recovery_code)
    (tmp_path / "passphrase").write_text("another invented one")
    monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / "new"))
    cli("restore", file, "--no-keyring", "--recovery-file", tmp_path / "code", *cli.unlock)
    cli("promote", memory, *cli.unlock)


def test_a_backup_shows_no_text_name_or_key(backup):
    with Workspace.open() as workspace:
        keys = workspace.keys
    for secret in (b"Fridays", b'"dana', keys.store.encode(), keys.device.encode(), bytes.fromhex(keys.store)):
        assert secret not in backup.read_bytes()


def test_a_workspace_is_replaced_only_on_request_and_then_kept(cli, backup, monkeypatch):
    cli("propose", "After the backup")
    assert "--replace" in cli("restore", backup, "--no-keyring", *cli.unlock, status=1).err
    set_aside = cli.json("restore", backup, "--replace", "--no-keyring", *cli.unlock)["replaced"]
    assert contents(cli, "--state", "proposed") == []
    assert cli.json("audit")["ok"]
    monkeypatch.setenv("MUNIMENT_HOME", set_aside)
    assert contents(cli, "--state", "proposed") == ["After the backup"]


def test_restoring_your_own_older_backup_over_a_workspace_brings_back_nothing_that_it_erased(cli, tmp_path):
    cli("promote", secret := cli.json("propose", "The door code is 4711.")["id"], *cli.unlock)
    cli("backup", "-o", tmp_path / "mine")
    cli("erase", secret, "--yes", *cli.unlock)
    cli("restore", tmp_path / "mine", "--replace", "--no-keyring", *cli.unlock)
    assert (cli.json("show", secret)["standing"], cli.json("audit")["ok"]) == ("erased", True)
    assert "4711" not in cli("show", secret).out + cli("search", "door").out


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses to restore over a database that is open")
def test_a_process_that_outlives_a_restore_acknowledges_nothing_more(bench):
    file = Path(back_up(bench.workspace).path)
    restore(bench.workspace.home, file, PASSPHRASE, use_keyring=False, replace=True)
    with pytest.raises(Unavailable, match="Restart"):
        bench.propose("This would go to the file set aside")
    bench.workspace.close()
    assert audit_home(bench.workspace.home).ok


def test_a_failed_restore_leaves_the_workspace_as_it_was(cli, backup, tmp_path):
    (tmp_path / "wrong").write_text("not the passphrase")
    wrong = ("--passphrase-file", tmp_path / "wrong")
    assert "wrong" in cli("restore", backup, "--replace", "--no-keyring", *wrong, status=1).err
    assert "--no-keyring" in cli("restore", backup, "--replace", *cli.unlock, status=1).err
    assert "not a Muniment backup" in cli("restore", tmp_path / "wrong", "--replace", *cli.unlock, status=1).err
    flip(backup, backup.stat().st_size // 2)
    assert "damaged" in cli("restore", backup, "--replace", "--no-keyring", *cli.unlock, status=1).err
    assert contents(cli) == [RULE]
    assert not Home.default().replaced.exists()


def test_a_compressed_archive_is_refused_unread(backup, tmp_path):
    with zipfile.ZipFile(backup) as sound, zipfile.ZipFile(tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED) as bomb:
        for name in sound.namelist():
            bomb.writestr(name, sound.read(name))
    with pytest.raises(Damaged):
        restore(Home(tmp_path / "new"), tmp_path / "bomb", PASSPHRASE, use_keyring=False)


def test_a_backup_overwrites_only_another_backup(cli, backup):
    cli("backup", "-o", backup)
    for precious in (Home.default().database, Home.default().vault):
        assert "not a backup" in cli("backup", "-o", precious, status=1).err


def test_the_command_line_alone_gets_one_backup_a_day(cli):
    cli("list")
    cli("packet", "--purpose", "anything", "--recipient", "codex")
    assert cli.json("backup", "--list") == []
    cli("propose", "First")
    cli("propose", "Second")
    assert len(cli.json("backup", "--list")) == 1


def test_a_failed_automatic_backup_is_a_warning_and_the_work_stands(cli, caplog):
    Home.default().backups.write_text("in the way")
    assert cli.json("propose", RULE)["state"] == "proposed"
    assert "saved, but not backed up" in caplog.text


def test_old_backups_thin_out_to_days_weeks_and_months(bench):
    start = bench.now
    for _ in range(70):
        bench.wait(DAY)
        bench.workspace.keep_safe()
    ages = [(bench.now - backup.taken_at) // DAY for backup in automatic_backups(bench.workspace.home)]
    assert ages[:7] == list(range(7))
    assert 10 <= len(ages) <= 13
    assert 38 <= ages[-1] <= (bench.now - start) // DAY


def test_a_backup_is_taken_before_a_migration_even_one_that_fails(bench, monkeypatch, tmp_path):
    bench.confirm(RULE)
    with monkeypatch.context() as newer:
        newer.setattr(schema, "SCHEMA", "9999")
        newer.setattr(schema, "migrate", lambda database, root: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            Workspace.open(bench.workspace.home)
    (file,) = bench.workspace.backups.files("upgrade")
    restore(Home(tmp_path / "new"), file, PASSPHRASE, use_keyring=False)
    with closing(Workspace.open(Home(tmp_path / "new"))) as restored:
        assert restored.heads().items() > bench.workspace.heads().items()
