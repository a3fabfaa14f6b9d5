"""`format-1/` was written by the first release from the invented sample. Its keys protect nothing. It never changes."""

import json
import shutil
from pathlib import Path

import pytest

from tests.bench import Cli
from tests.released import interface

FROZEN = Path(__file__).with_name("format-1")
UNLOCK = ("--passphrase-file", FROZEN / "passphrase.txt")


@pytest.fixture(params=["workspace", "backup"])
def released(request, tmp_path, capsys):
    cli = Cli(tmp_path, capsys)
    if request.param == "workspace":
        shutil.copytree(FROZEN / "workspace", tmp_path / "home")
    else:
        cli("restore", FROZEN / "backup", "--no-keyring", *UNLOCK)
    return cli


def test_everything_that_was_offered_still_is():
    assert interface.pinned() - interface.offered() == set()


def test_everything_that_is_offered_is_pinned():
    assert interface.offered() - interface.pinned() == set(), "run python -m tests.released.interface"


def test_a_released_store_opens_whole_and_takes_new_decisions(released):
    assert released.json("audit")["ok"]
    frozen = json.loads((FROZEN / "records.json").read_bytes())
    for state, records in frozen["by_state"].items():
        now = {each["id"]: each for each in released.json("list", "--state", state, "--as-of", frozen["as_of"])}
        assert {each["id"]: {key: now[each["id"]][key] for key in each} for each in records} == {
            each["id"]: each for each in records
        }
        assert len(now) == len(records)
    new = released.json("propose", "Written by a later release.")["id"]
    released("promote", new, *UNLOCK)
    assert released.json("show", new)["in_force"]


@pytest.mark.parametrize(
    ("name", "result"), [("text", "identical"), ("seed", "identical"), ("since-erased", "redacted")]
)
def test_a_released_packet_verifies_and_replays(released, name, result):
    packet = FROZEN / f"packet-{name}.json"
    verdict = released.json("verify", packet, "--trust", FROZEN / "root.json", status=1)  # It has expired.
    assert (verdict["authentic"], verdict["current"]) == (True, False)
    assert released.json("replay", packet)["result"] == result
