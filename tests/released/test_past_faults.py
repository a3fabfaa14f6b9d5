"""`format-1-faults/` was written by the first release, from invented text, so that each of its faults left a mark.

`faults.json` names the memory that each one harmed. Its keys protect nothing. It never changes.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.bench import Cli

FROZEN = Path(__file__).with_name("format-1-faults")
HARMED = json.loads((FROZEN / "faults.json").read_bytes())


@pytest.fixture
def harmed(tmp_path, capsys):
    shutil.copytree(FROZEN / "workspace", tmp_path / "home")
    return Cli(tmp_path, capsys)


def in_force(cli):
    return {each["content"]: each for each in cli.json("list")}


def test_the_audit_names_every_harmed_memory_and_one_command_mends_them(harmed):
    found = harmed.json("audit", status=1)
    assert sorted(each.split()[0] for each in found["problems"]) == sorted(HARMED.values())
    assert "served to codex" in next(each for each in found["problems"] if each.startswith(HARMED["open"]))
    assert "muniment audit --mend" in found["remedies"][0]
    assert harmed.json("replay", FROZEN / "packet-since-raised.json")["result"] == "identical"

    left = harmed.json("audit", "--mend", *harmed.unlock, status=1)["problems"]
    assert [each.split()[0] for each in left] == [HARMED["masked"], HARMED["long"]]
    now, waiting = in_force(harmed), {each["content"]: each for each in harmed.json("inbox")}
    assert now["The linter is ruff."]["use_guidance"] == ""
    assert [now["The merger closes in June."][name] for name in ("scope", "boundary")] == ["shop/api", "confidential"]
    assert now["Never migrate on Fridays."]["must_keep"]
    assert now["Write dates year first."]["scope"] == ""
    assert waiting["Someone is unwell."]["boundary"] == "private"
    assert "Tag every deploy." in waiting


def test_a_restored_backup_of_the_first_release_is_audited_for_them_too(harmed, tmp_path, monkeypatch):
    harmed("list")
    (before_the_upgrade,) = (tmp_path / "home" / "backups").glob("*_upgrade*")
    monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / "restored"))
    harmed("restore", before_the_upgrade, "--no-keyring", *harmed.unlock)
    assert len(harmed.json("audit", status=1)["problems"]) == len(HARMED)


def test_accepting_what_the_faults_left_changes_no_memory(harmed):
    before = in_force(harmed)
    assert harmed.json("audit", "--accept", *harmed.unlock)["ok"]
    assert in_force(harmed) == before
