"""The team's commands, as scripts use them."""

import asyncio
import json
import shutil
import sys
import time
from contextlib import ExitStack

import pytest

from muniment.app.ledger import age
from tests.agents.clients import call, over_http, serving


@pytest.fixture
def at(cli, tmp_path, monkeypatch):
    """Switches the command line to a member's home."""

    def at(name):
        monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / ("home" if name == "dana" else name)))
        return cli

    monkeypatch.chdir(tmp_path)
    cli("trust", "export", "-o", "root.json")
    return at


def join(at, name, *how, status=0, url="mirror"):
    how = how or ("--reviewer", name, *at(name).unlock)
    arguments = "team", "join", url, *how, "--trust", "root.json", "--no-keyring", "-o", f"{name}.json"
    return at(name)(*arguments, "--json", status=status)


def test_a_team_is_created_joined_disputed_settled_and_left(at, cli):
    memory_id = cli.json("propose", "Use plan X")["id"]
    assert "team create" in cli("sync", status=1).err
    cli("team", "create", "mirror", *cli.unlock)
    told = json.loads(join(at, "eli").out)["fingerprint"]
    assert "not been admitted" in cli("sync", status=1).err
    assert told in cli("team", "status").out

    admit = "team", "admit", "eli.json", "--role", "Reviewer", *cli.unlock
    assert "fingerprint" in at("dana")(*admit, "--fingerprint", "abcd", status=1).err
    assert cli.json(*admit, "--fingerprint", told)["published"]
    cli("promote", memory_id, *cli.unlock)
    at("eli")("sync")
    cli("escalate", memory_id, "--to", "dana", *cli.unlock)
    cli("reject", memory_id, *cli.unlock)
    cli("sync")
    assert at("dana").json("sync")["disputes"] == 1
    assert [(each["ids"], bool(each["why"])) for each in cli.json("disputes")] == [([memory_id], True)]
    assert "Use plan X" in cli("disputes").out
    cli("settle", memory_id, *cli.unlock)
    assert cli.json("disputes") == []

    cli("team", "rotate", *cli.unlock)
    cli("team", "remove", "eli", *cli.unlock)
    assert "reviewer (removed)" in cli("team", "status").out
    assert "removed" in at("eli")("sync", status=1).err


def test_a_server_joins_without_a_passphrase_and_cannot_promote(at, cli):
    cli("team", "create", "mirror", *cli.unlock)
    assert json.loads(join(at, "cloud", "--server", "cloud").out)["recovery_code"] is None
    assert "--role server" in at("dana")("team", "admit", "cloud.json", "--role", "owner", *cli.unlock, status=1).err
    cli("team", "admit", "cloud.json", "--role", "server", *cli.unlock)
    at("cloud")("sync")
    memory_id = cli.json("propose", "From the cloud")["id"]
    assert "no reviewer key" in cli("promote", memory_id, *cli.unlock, status=1).err
    cli("sync")
    at("dana")("sync")
    assert [each["id"] for each in cli.json("inbox")] == [memory_id]


def test_a_join_that_fails_leaves_the_home_free_and_a_changed_request_is_refused(at, cli, tmp_path):
    cli("team", "create", "mirror", *cli.unlock)
    (tmp_path / "other").mkdir()
    assert "holds nothing" in join(at, "eli", url="other", status=1).err
    join(at, "eli", "--reviewer", "eli", "--server", "eli", status=2)
    join(at, "eli")
    assert "already a workspace" in join(at, "eli", status=1).err
    request = tmp_path / "eli.json"
    request.write_text(request.read_text().replace('"eli"', '"eve"'))
    assert "changed" in at("dana")("team", "admit", request, "--role", "reader", *cli.unlock, status=1).err


def test_damage_is_named_on_stderr_and_in_json(at, cli, tmp_path):
    cli("team", "create", "mirror", *cli.unlock)
    (segment,) = tmp_path.glob("mirror/*/1/*/0/1")
    segment.write_bytes(b"nonsense")
    result = cli("sync", "--check", "--json", status=1)
    (problem,) = json.loads(result.out)["problems"]
    assert f"corrupted: {problem['file']}" in result.err
    cli("sync", "--repair")
    assert cli.json("sync")["ok"]


def test_someone_with_no_workspace_opens_an_encrypted_packet_and_sees_who_approved_what(at, cli, tmp_path):
    secret = age.new_secret()
    (tmp_path / "key.txt").write_text(f"# created by age-keygen\r\n{secret}\r\n")
    for text, boundary in (("Standup is at ten", "internal"), ("Salaries", "confidential")):
        cli("promote", cli.json("propose", text, "--boundary", boundary)["id"], *cli.unlock)
    packet = "packet", "--purpose", "standup", "--recipient", "eli", "--encrypt-to"
    cli(*packet, age.recipient_of(secret), "-o", "theirs.age")
    cli(*packet, cli("trust", "recipient").out, "-o", "mine.age")
    assert cli.json("verify", "mine.age", "--trust", "root.json")["reproducible"]
    assert b"Standup" not in (tmp_path / "theirs.age").read_bytes()

    verify = "verify", "theirs.age", "--trust", "root.json"
    assert "--identity" in at("nobody")(*verify, status=1).err
    found = cli.json(*verify, "--identity", "key.txt")
    assert (found["authentic"], found["reproducible"]) == (True, None)
    assert [(each["approved_by"], each["age_days"]) for each in found["items"]] == [("dana", 0)]
    assert "withheld" in cli(*verify, "--identity", "key.txt").out
    assert not (tmp_path / "nobody").exists()


def test_two_running_servers_sync_by_themselves_and_their_proposals_reach_the_inbox(at, cli, tmp_path):
    cli("team", "create", "mirror", *cli.unlock)
    join(at, "one", "--server", "cloud")
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    at("dana")("promote", cli.json("propose", "Standup is at ten")["id"], *cli.unlock)
    token = cli.json("grant", "worker", "--token", *cli.unlock)["token"]
    cli("team", "admit", "one.json", "--role", "server", *cli.unlock)

    async def work(url, claim):
        async with over_http(url, token) as client:
            await call(client, "propose", content=claim)
            return await call(client, "get_packet", purpose="standup")

    with ExitStack() as servers:
        urls = {name: at(name) and servers.enter_context(serving()) for name in ("one", "two")}
        packet = asyncio.run(work(urls["one"], "While running"))
        assert "Standup is at ten" in packet
        assert "last sync" in packet
        while at("dana")("sync") and not cli.json("inbox"):
            time.sleep(0.3)
        asyncio.run(work(urls["two"], "Just before stopping"))
    cli("sync")
    if sys.platform == "win32":  # A process that is terminated there gets no last round.
        at("two")("sync")
        at("dana")("sync")
    assert {each["content"] for each in cli.json("inbox")} == {"While running", "Just before stopping"}
