"""Against a real gnome-keyring, on a session bus of the test's own."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import closing

import keyring.backends.null
import pytest

from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.models.errors import NoKeyring
from tests.bench import Cli

secretstorage = pytest.importorskip("secretstorage")
pytestmark = pytest.mark.skipif(
    not (shutil.which("dbus-daemon") and shutil.which("gnome-keyring-daemon")), reason="gnome-keyring is not installed"
)

# No service folder, so that the bus starts no second keyring and no prompt.
BUS = """<busconfig><type>session</type><listen>unix:dir={folder}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


class Gnome:
    def __init__(self, daemon):
        self.daemon = daemon
        self.bus = secretstorage.dbus_init()

    def collection(self):
        return secretstorage.Collection(self.bus)

    def wait(self):
        for _ in range(500):
            if secretstorage.check_service_availability(self.bus):
                return self.collection()
            time.sleep(0.02)
        pytest.fail("gnome-keyring did not start")

    def secrets(self):
        return [item.get_secret().decode() for item in self.collection().get_all_items()]

    def forget(self):
        for item in self.collection().get_all_items():
            item.delete()


@pytest.fixture
def gnome(monkeypatch, tmp_path):
    with tempfile.TemporaryDirectory() as runtime:  # A socket's path must be short.
        (tmp_path / "bus.conf").write_text(BUS.format(folder=runtime))
        monkeypatch.setenv("XDG_RUNTIME_DIR", runtime)
        started = ["dbus-daemon", f"--config-file={tmp_path / 'bus.conf'}", "--print-address"]
        with subprocess.Popen(started, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as bus:
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
            started = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with subprocess.Popen(started, stdin=subprocess.PIPE, **quiet) as daemon:
                try:
                    daemon.stdin.write(b"an invented login password")
                    daemon.stdin.close()
                    with closing((gnome := Gnome(daemon)).bus):
                        gnome.wait()
                        real = keyring.core.load_keyring("keyring.backends.SecretService.Keyring")
                        monkeypatch.setattr(keyring.core, "_keyring_backend", real)
                        yield gnome
                finally:
                    daemon.kill()
                    bus.kill()


@pytest.fixture
def cli(gnome, tmp_path, capsys):
    cli = Cli(tmp_path, capsys)
    cli("init", "--reviewer", "dana", *cli.unlock)
    cli("promote", cli.json("propose", "Never migrate on Fridays")["id"], *cli.unlock)
    return cli


def test_the_keys_are_in_the_keyring_and_in_no_file(cli, gnome, tmp_path):
    with Workspace.open() as workspace:
        keys = workspace.keys
    assert keys.model_dump_json() in gnome.secrets()
    everything = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert keys.store.encode() not in everything
    assert keys.device.encode() not in everything


def test_the_keyring_catches_the_whole_folder_being_rolled_back(cli, tmp_path):
    home = Home.default().path
    shutil.copytree(home, tmp_path / "older")
    cli("retract", cli.json("list")[0]["id"], *cli.unlock)
    shutil.rmtree(home)
    shutil.copytree(tmp_path / "older", home)
    assert "known to the keyring" in cli.json("audit", status=1)["problems"][0]


def test_an_emptied_keyring_is_recovered_from_and_restored_into(cli, gnome, tmp_path, monkeypatch):
    cli("backup", "-o", tmp_path / "backup")
    gnome.forget()
    assert "muniment recover" in cli("list", status=1).err
    cli("recover", *cli.unlock)
    assert len(cli.json("list")) == 1

    gnome.forget()
    monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / "new"))
    cli("restore", tmp_path / "backup", *cli.unlock)
    assert len(cli.json("list")) == 1
    assert not Home.default().key_file.exists()


def test_keys_move_to_a_file_and_back_unchanged(cli):
    with Workspace.open() as before:
        cli("recover", "--no-keyring", *cli.unlock)
        assert Home.default().key_file.exists()
        cli("recover", *cli.unlock)
        assert not Home.default().key_file.exists()
    with Workspace.open() as after:
        assert after.keys == before.keys


def test_a_locked_keyring_is_named_as_such(cli, gnome):
    gnome.collection().lock()
    with pytest.raises(NoKeyring, match=r"locked.*Unlock"):
        Workspace.open(timeout=2)


def test_a_keyring_that_never_answers_is_given_up_on(cli, gnome):
    os.kill(gnome.daemon.pid, signal.SIGSTOP)
    with pytest.raises(NoKeyring, match="did not answer"):
        Workspace.open(timeout=0.2)


def test_a_keyring_that_has_gone_is_named_as_absent(cli, gnome):
    gnome.daemon.kill()
    gnome.daemon.wait()
    assert "locked or absent" in cli("list", status=1).err


def test_a_bus_that_changes_at_each_login_is_no_fault_where_the_client_passes_it_on(cli):
    assert cli("connect", "claude-code").err == ""
    assert "recover --no-keyring" in cli("connect", "cursor").err


def test_a_plain_file_is_never_taken_for_a_keyring_unless_the_user_chose_it(tmp_path, capsys, monkeypatch):
    class InAFile(keyring.backends.null.Keyring):
        priority, viable = 0.5, False

    monkeypatch.setattr(keyring.core, "_keyring_backend", InAFile())
    cli = Cli(tmp_path, capsys)
    assert "did not keep" in cli("init", "--reviewer", "dana", *cli.unlock, status=1).err
    monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
    assert "keeps secrets in a file" in cli("init", "--reviewer", "dana", *cli.unlock, status=1).err
