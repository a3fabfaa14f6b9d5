"""What other memory tools lose quietly: an older fact, a user's file, the right day."""

import json
import os
import time

import pytest

from muniment.app.keys.home import Home
from muniment.models.instants import MINUTE, start_of
from tests.bench import Bench, Cli
from tests.support.importing import write


def in_force(cli):
    return [each["content"] for each in cli.json("list")]


@pytest.mark.parametrize(
    ("older", "newer"),
    [("Indent with tabs", "Indent with spaces"), ("Builds run on runner A", "Builds moved to runner B")],
)
def test_a_rival_is_shown_beside_what_holds_and_replaces_it_only_in_a_persons_one_decision(cli, older, newer):
    cli("promote", old := cli.json("propose", older)["id"], *cli.unlock)
    new = cli.json("propose", newer)["id"]
    assert [each["id"] for item in cli.json("inbox") for each in item["neighbours"]] == [old]
    assert in_force(cli) == [older]
    cli("supersede", old, "--with", new, *cli.unlock)
    assert (in_force(cli), cli.json("show", old)["content"]) == ([newer], older)
    cli("undo", *cli.unlock)
    assert in_force(cli) == [older]


def test_a_second_fact_about_one_subject_retires_nothing(cli):
    for text in ("API owns billing", "API exposes /health"):
        cli("promote", cli.json("propose", text)["id"], *cli.unlock)
    cli("analyse")
    assert sorted(in_force(cli)) == ["API exposes /health", "API owns billing"]


def test_a_transcript_imported_twice_or_from_a_copy_adds_nothing(cli, tmp_path):
    said = {"role": "user", "content": "Never run migrations on the replica."}
    lines = [{"type": "user", "uuid": "u1", "parentUuid": None, "sessionId": "s1", "message": said}]
    reports = [cli.json("import", write(tmp_path / name, lines)) for name in ("s.jsonl", "s.jsonl", "copy.jsonl")]
    assert [(each["added"], each["already_known"]) for each in reports] == [(1, 0), (0, 1), (0, 1)]
    assert [each["repeats"] for each in cli.json("list", "--state", "derived")] == [0]


def test_an_edit_one_character_too_long_leaves_a_store_that_opens_as_it_was(cli):
    cli("promote", memory := cli.json("propose", "The port is 8443")["id"], *cli.unlock)
    log = cli.json("log")
    assert "4,000" in cli("edit", memory, "--content", "x" * 4_001, "--scope", "shop", *cli.unlock, status=1).err
    assert (cli.json("log"), in_force(cli), cli.json("audit")["ok"]) == (log, ["The port is 8443"], True)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
def test_half_past_midnight_in_tokyo_is_stored_in_utc_and_shown_on_its_own_day(tmp_path, capsys, monkeypatch):
    cli = Cli(tmp_path, capsys)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        with Bench(Home.default(), start=start_of("2020-05-03") - 510 * MINUTE) as bench:
            memory = bench.propose("Captured late")
        stored, shown = cli.json("show", memory)["transaction_time"]["recorded_at"], cli("show", memory).out
    time.tzset()
    assert stored.startswith("2020-05-02T15:30")
    assert "2020-05-03 00:30" in shown


def test_an_export_that_fails_at_its_last_step_leaves_the_users_file_as_it_was(cli, tmp_path, monkeypatch):
    cli("promote", cli.json("propose", "Use uv")["id"], *cli.unlock)
    mine = b"".join(b"- Rule %d\r\n" % number for number in range(300))
    path, replace = write(tmp_path / "shop" / "CLAUDE.md", mine), os.replace

    def full_disk(source, target):
        if os.fspath(target) == str(path):
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", full_disk)
    assert "No space" in cli("export", "--into", path, status=1).err
    assert (path.read_bytes(), list(path.parent.iterdir())) == (mine, [path])


def test_loose_front_matter_is_imported_and_its_file_is_not_rewritten(cli, tmp_path):
    rule = b"---\ntitle: Rule: no force push\nglobs: **/*.py\n---\nUse rebase.\n"
    path = write(tmp_path / "git.mdc", rule)
    assert (cli.json("import", path, "--adopt", *cli.unlock)["added"], path.read_bytes()) == (1, rule)


def test_a_chatgpt_conversation_that_cannot_be_read_is_named_and_spoils_no_other(cli, tmp_path):
    said = {"author": {"role": "user"}, "content": {"parts": ["Use SQLite for the cache."]}}
    mapping = {"root": {"parent": None, "message": None}, "a": {"parent": "root", "message": said}}
    export = [{"title": "Cache", "current_node": "a", "mapping": mapping}, {"title": "Broken", "mapping": 7}]
    report = cli.json("import", write(tmp_path / "conversations.json", json.dumps(export)), status=1)
    (skipped,) = report["skipped"]
    assert (report["added"], "2" in skipped["where"], bool(skipped["why"])) == (1, True, True)
