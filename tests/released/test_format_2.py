"""`format-2/` was written by release 1.1, with `freeze.py`. Its keys protect nothing. It never changes."""

import json
import shutil
from pathlib import Path

import pytest

from muniment import Agent, verify
from muniment.anthropic import MemoryTool
from muniment.app.packets.envelope import Unverified
from muniment.langgraph import Store
from tests.bench import Cli

FROZEN = Path(__file__).with_name("format-2")
UNLOCK = ("--passphrase-file", FROZEN / "passphrase.txt")
RECORDS = json.loads((FROZEN / "records.json").read_bytes())


@pytest.fixture(params=["workspace", "backup"])
def released(request, tmp_path, capsys):
    cli = Cli(tmp_path, capsys)
    if request.param == "workspace":
        shutil.copytree(FROZEN / "workspace", tmp_path / "home")
    else:
        cli("restore", FROZEN / "backup", "--no-keyring", *UNLOCK)
    return cli


def test_it_opens_whole_and_takes_new_decisions(released):
    assert released.json("audit")["ok"]
    for state, records in RECORDS["by_state"].items():
        now = released.json("list", "--state", state, "--as-of", RECORDS["as_of"])
        assert [{key: found[key] for key in kept} for kept, found in zip(records, now, strict=True)] == records
    released("promote", new := released.json("propose", "Written by a later release.")["id"], *UNLOCK)
    assert released.json("show", new)["in_force"]


def test_its_packets_verify_and_replay_even_from_tables_made_anew(released):
    released("rebuild")
    for name in ("text", "short", "seed", "since-erased"):
        packet = FROZEN / f"packet-{name}.json"
        verdict = verify(packet.read_bytes(), (FROZEN / "root.json").read_bytes())
        result = "redacted" if name == "since-erased" else "identical"
        assert (verdict.authentic, released.json("replay", packet)["result"]) == (True, result)
        assert released.json("replay", Unverified(packet.read_bytes()).payload.id)["result"] == result
    assert [released.json("replay", each)["result"] for each in RECORDS["served"]] == ["identical"] * 4


def test_its_guard_and_what_the_drop_ins_wrote_still_hold(released):
    assert [each["record"]["guard"] for each in released.json("guard")] == ["block"]
    with Agent("cline", scope="notes") as agent:
        assert "Tea at four." in MemoryTool(agent).call({"command": "view", "path": "/memories/notes.md"})
        assert Store(agent).get(("users",), "ana").value == {"likes": "tea"}


def test_its_mirror_is_checked_and_synced_with(released, tmp_path):
    released("team", "move", shutil.copytree(FROZEN / "mirror", tmp_path / "mirror"))
    synced = released.json("sync", "--check")
    assert synced["received"] == 0 < synced["sent"]
