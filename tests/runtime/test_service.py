"""The service is never in the way. Every process here is real."""

import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import muniment
from muniment.app.actions.library import records
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.restore import restore
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.app.runtime import client
from muniment.app.runtime.channel import dial
from muniment.app.runtime.service_files import ServiceFiles
from muniment.models.ledger.events import EventType
from tests.agents.clients import Session
from tests.bench import MUNIMENT, PASSPHRASE, Bench
from tests.support.service import eventually, frozen, has_ended, service_pid, start_service

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these tests watch processes through /proc")


def proposed(workspace):
    return {each.content: each for each in records.list_records(workspace, records.Listing(state="proposed"))}


def events(workspace, kind):
    with workspace.reading() as view:
        return [each for each in view.ledger.events(receipts=True) if each.type == kind]


def test_twenty_clients_that_start_at_once_share_one_service_and_keep_their_own_names_and_folders(cli, tmp_path):
    with ExitStack() as sessions:
        started = []
        for number in range(20):
            subprocess.run(["git", "init", "-q", folder := tmp_path / f"project{number % 2}"], check=True)
            place = {"folder": folder} if number < 10 else {"environment": os.environ | {"CLAUDE_PROJECT_DIR": folder}}
            started.append(sessions.enter_context(Session("--agent", f"agent{number}", **place)))
        for number, session in enumerate(started):
            assert not session.call("propose", content=f"Claim {number}").failed
        status = cli.json("service", "status")
        assert (status["running"], status["sessions"]) == (True, 20)
        files = [str(each.readlink()) for each in Path(f"/proc/{status['pid']}/fd").iterdir() if int(each.name) < 3]
        assert files == [os.devnull] * 3
        assert os.getsid(status["pid"]) != os.getsid(0)
    with Workspace.open() as workspace:
        found = {text: (each.provenance.author, each.scope) for text, each in proposed(workspace).items()}
    assert found == {f"Claim {number}": (f"agent:agent{number}", f"project{number % 2}") for number in range(20)}
    assert cli.json("service", "stop")["running"] is False
    eventually(lambda: has_ended(status["pid"]))


def test_a_call_in_flight_when_the_service_is_killed_is_answered_by_the_next(bench):
    with Session("--agent", "codex") as session:
        session.call("propose", content="Before")
        first = service_pid()
        with frozen(first):
            session.send("propose", content="In flight")
            time.sleep(0.2)
            os.kill(first, signal.SIGKILL)
        assert json.loads(session.receive().text)["state"] == "proposed"
        assert service_pid() not in (first, None)
    assert proposed(bench.workspace).keys() == {"Before", "In flight"}


def test_a_session_goes_on_without_a_frozen_service_and_the_thaw_doubles_nothing(bench):
    with Session("--agent", "codex") as session:
        session.call("propose", content="Before")
        with frozen(pid := service_pid()):
            assert json.loads(session.call("propose", content="During").text)["state"] == "proposed"
            assert client.connect(ServiceFiles(bench.workspace.home.path), wait=True) is None
        eventually(lambda: ServiceFiles(bench.workspace.home.path).unready_for() is None)
    assert service_pid() == pid
    assert len(events(bench.workspace, EventType.MEMORY_PROPOSED)) == 2
    assert events(bench.workspace, EventType.MEMORY_REPEATED) == []


def test_a_hook_imports_almost_nothing_and_gives_the_same_answer_while_the_service_is_frozen(bench, tmp_path):
    def hook(session):
        payload = {"session_id": session, "hook_event_name": "SessionStart", "source": "startup", "cwd": str(tmp_path)}
        command = [sys.executable, "-X", "importtime", MUNIMENT, "hook", "--home", bench.workspace.home.path]
        done = subprocess.run(command, input=json.dumps(payload), capture_output=True, text=True, check=True)
        return done.stdout.partition("End of packet")[0], {line.split()[-1] for line in done.stderr.splitlines()}

    bench.confirm("Never deploy on Friday", must_keep=True)
    pid = start_service()
    served, imported = hook("first")
    assert ("Friday" in served, imported & {"json", "pathlib", "pydantic", "socket", "typing"}) == (True, set())
    with frozen(pid):
        assert hook("second")[0] == served


def test_a_frozen_service_is_reported_and_can_be_stopped_and_its_stale_socket_is_cleared(cli):
    with frozen(pid := start_service()):
        socket = Path(ServiceFiles(Home.default().path).read_address().endpoint)
        assert "does not answer" in cli("service", "status").out
        cli("service", "stop")
        assert (has_ended(pid), socket.exists(), service_pid()) == (True, True, None)
    assert start_service() != pid
    assert not socket.parent.exists()


def test_an_upgrade_replaces_the_service_under_a_session(bench, tmp_path, monkeypatch):
    installed = tmp_path / "site" / "muniment"
    shutil.copytree(Path(muniment.__file__).parent, installed, ignore=shutil.ignore_patterns("ui"))
    monkeypatch.setenv("PYTHONPATH", str(installed.parent))
    address = ServiceFiles(bench.workspace.home.path).read_address
    with Session("--agent", "codex") as session:
        assert session.call("explain", id="m-0").text.startswith("Muniment: ")
        old, source = address().pid, installed / "app/agents/tool_handler.py"
        source.write_text(source.read_text().replace('"Muniment: "', '"Upgraded: "'))
        eventually(lambda: has_ended(old))
        assert session.call("explain", id="m-0").text.startswith("Upgraded: ")


def test_a_restore_under_a_session_gets_the_next_write(bench, cli_on, tmp_path):
    home, backup = bench.workspace.home, tmp_path / "backup"
    bench.propose("In the backup")
    cli_on("backup", "-o", backup)
    with Session("--agent", "codex") as session:
        session.call("propose", content="Given up")
        old = service_pid()
        restore(home, backup, PASSPHRASE, use_keyring=False, replace=True)
        assert not session.call("propose", content="After").failed
        eventually(lambda: has_ended(old))
    with Workspace.open() as restored:
        assert proposed(restored).keys() == {"In the backup", "After"}


@pytest.mark.parametrize("mishap", [lambda path: path.rename(path.with_name("moved")), shutil.rmtree])
def test_the_service_leaves_a_workspace_that_is_moved_or_deleted_and_makes_no_new_one(bench, mishap):
    pid = start_service()
    mishap(bench.workspace.home.path)
    eventually(lambda: has_ended(pid))
    assert not bench.workspace.home.path.exists()


def test_a_very_long_home_has_a_private_service_that_a_copy_does_not_use(tmp_path, monkeypatch):
    home = Home(tmp_path / ("long" * 50) / "home")
    monkeypatch.setenv("TMPDIR", str(home.path.parent))
    with Bench(home):
        start_service(home)
    files = ServiceFiles(home.path)
    socket = Path(files.read_address().endpoint)
    modes = [stat.S_IMODE(each.stat().st_mode) for each in (socket, socket.parent, Path(files.address))]
    assert modes == [0o600, 0o700, 0o600]
    assert service_pid(Home(shutil.copytree(home.path, tmp_path / "copy"))) is None
    stranger = dial(str(socket))
    stranger.send_bytes(b"not the key")
    with pytest.raises(EOFError):
        stranger.recv_bytes()


def test_another_users_workspace_gets_no_service(bench, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert client.connect(ServiceFiles(bench.workspace.home.path), wait=True) is None
    assert not (bench.workspace.home.path / "service").exists()


def test_a_client_that_may_not_use_sockets_does_the_work_itself(bench, cli_on):
    start_service()
    sandboxed = """
import sys
def forbid(event, arguments):
    if event == "socket.connect":
        raise PermissionError
sys.addaudithook(forbid)
from muniment.app.cli.main import main
main()"""
    with Session("--agent", "codex", program=[sys.executable, "-Pc", sandboxed]) as session:
        assert not session.call("propose", content="From the sandbox").failed
        assert cli_on.json("service", "status")["sessions"] == 0


def test_the_service_leaves_when_idle(bench):
    subprocess.run([MUNIMENT, "service", "run", "--idle", "0"], check=True, timeout=60)
    assert service_pid() is None


def test_the_setting_stops_the_service_and_keeps_it_from_starting(cli):
    pid = start_service()
    assert cli.json("service", "off").items() >= {"running": False, "pid": None, "enabled": False}.items()
    eventually(lambda: has_ended(pid))
    assert client.connect(ServiceFiles(Home.default().path), wait=True) is None
    assert cli.json("service", "on")["enabled"]


def test_an_erasure_ends_the_process_that_had_the_text_in_its_caches(bench):
    memory = bench.confirm("The door code is in the blue folder", must_keep=True)
    with Session("--agent", "codex") as session:
        assert "blue folder" in session.call("get_packet", purpose="door").text
        pid = service_pid()
        erase(bench.reviewer, memory)
        assert "blue folder" not in session.call("get_packet", purpose="door").text
        eventually(lambda: has_ended(pid))
        assert not session.call("get_packet", purpose="door").failed
