import json
import os
import stat

import pytest

from muniment.app.actions.review import reviewer
from muniment.app.keys.home import Home
from muniment.app.keys.vault import Vault
from muniment.app.store.safety import archive
from muniment.models.errors import Locked
from tests.bench import PASSPHRASE, Cli


def secret_file(tmp_path, text):
    path = tmp_path / f"secret-{len(text)}"
    path.write_text(text + "\n")
    return path


@pytest.mark.parametrize("lost", ["device.key", "workspace.json"])
@pytest.mark.parametrize("lose", [os.remove, lambda path: path.write_text('{"root": "zz"}')], ids=["gone", "garbled"])
def test_lost_keys_lose_no_memory(cli, tmp_path, lost, lose):
    memory = cli.json("propose", "Never migrate on Fridays")["id"]
    cli("trust", "export", "-o", tmp_path / "root")
    lose(Home.default().path / lost)
    assert "muniment recover" in cli("list", status=1).err
    assert "already" in cli("init", "--reviewer", "dana", "--no-keyring", *cli.unlock, status=1).err

    cli("recover", "--no-keyring", *cli.unlock)
    cli("promote", memory, *cli.unlock)
    cli("packet", "--purpose", "migrate", "--recipient", "codex", "-o", tmp_path / "packet")
    assert cli.json("verify", tmp_path / "packet", "--trust", tmp_path / "root")["authentic"]
    assert cli.json("audit")["ok"]


def test_a_forgotten_passphrase_gives_way_to_the_code_as_copied_from_paper(bench, tmp_path, capsys):
    cli, new = Cli(tmp_path, capsys), secret_file(tmp_path, "another invented one")
    memory = bench.propose("Never migrate on Fridays")
    copied = bench.recovery_code.replace("O", "0").replace("I", "1").replace("-", " ").lower()
    cli("passphrase", "--recovery-file", secret_file(tmp_path, copied), "--new-passphrase-file", new)
    assert "wrong" in cli("promote", memory, *cli.unlock, status=1).err
    cli("promote", memory, "--passphrase-file", new)


def test_the_old_secrets_stop_opening_the_automatic_backups(bench, tmp_path, capsys):
    cli, new = Cli(tmp_path, capsys), secret_file(tmp_path, "another invented one")
    bench.workspace.keep_safe()
    code = cli.json("passphrase", *cli.unlock, "--new-passphrase-file", new, "--new-recovery-code")["recovery_code"]
    (file,) = bench.workspace.backups.files()
    vault = Vault.read(archive.label_of(file).vault, file)
    assert vault.open(code) == vault.open("another invented one")
    for old in (PASSPHRASE, bench.recovery_code):
        with pytest.raises(Locked):
            vault.open(old)


def test_a_short_or_unauthorised_new_passphrase_changes_nothing(cli, tmp_path):
    before, short, long = (
        Home.default().vault.read_bytes(),
        secret_file(tmp_path, "abc"),
        secret_file(tmp_path, "x" * 20),
    )
    assert "short" in cli("passphrase", *cli.unlock, "--new-passphrase-file", short, status=1).err
    assert "wrong" in cli("passphrase", "--passphrase-file", long, "--new-passphrase-file", long, status=1).err
    assert Home.default().vault.read_bytes() == before


def test_an_init_that_died_before_its_last_step_does_not_block_the_next(tmp_path, capsys, monkeypatch):
    cli = Cli(tmp_path, capsys)
    init = ("init", "--reviewer", "dana", "--no-keyring", *cli.unlock)
    with monkeypatch.context() as killed:
        killed.setattr(reviewer, "save_marker", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            cli(*init)
    assert Home.default().database.exists()
    assert "muniment init" in cli("list", status=1).err
    cli(*init)
    assert cli.json("audit")["ok"]


@pytest.mark.parametrize("back_end", ["fail", "null"])
def test_without_a_working_keyring_init_says_so_and_never_falls_back(tmp_path, capsys, monkeypatch, back_end):
    import keyring

    monkeypatch.setattr(
        keyring.core, "_keyring_backend", keyring.core.load_keyring(f"keyring.backends.{back_end}.Keyring")
    )
    cli = Cli(tmp_path, capsys)
    assert "--no-keyring" in cli("init", "--reviewer", "dana", *cli.unlock, status=1).err
    assert not Home.default().key_file.exists()
    cli("init", "--reviewer", "dana", "--no-keyring", *cli.unlock)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_keys_and_backups_are_their_owners_alone(cli):
    cli("propose", "So that a backup is taken")
    home = Home.default()
    for path in (home.path, home.key_file, home.vault, home.backups, *home.backups.glob("w-*")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_workspace_from_a_newer_release_is_left_alone(cli):
    marker = Home.default().marker
    marker.write_text(json.dumps(json.loads(marker.read_text()) | {"format": 2}))
    assert "Upgrade" in cli("list", status=1).err
    assert "Upgrade" in cli("recover", "--no-keyring", *cli.unlock, status=1).err
