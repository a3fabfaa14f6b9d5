import random
from contextlib import closing
from pathlib import Path

import pytest

from muniment.app.actions.library import records
from muniment.app.actions.packets.verify import replay
from muniment.app.actions.review import dispositions, writing
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.restore import restore
from muniment.app.actions.review.reviewer import unlock
from muniment.app.actions.safety.audit import audit, audit_home, rebuild
from muniment.app.actions.safety.backup_store import BackupStore
from muniment.app.actions.safety.backups import back_up
from muniment.app.actions.safety.erasure import scrub
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.screening import fingerprint
from muniment.app.keys.home import Home
from muniment.models.instants import DAY
from tests.bench import PASSPHRASE
from tests.support.forensics import holders, tamper

SECRET = "The customer zqxjwvk lives in Kvbrnsk"
TRACES = ("qxjwvk", "vbrnsk", fingerprint(SECRET))  # The search index stores a term without its first letters.


def test_no_decrypted_page_log_backup_or_seed_holds_erased_text(bench):
    workspace, filler = bench.workspace, random.Random(0)
    for number in range(120):  # So that the rows move as pages split.
        bench.propose(f"Note {number} " + "word " * filler.randrange(60))
        if number == 40:
            memory = bench.propose(SECRET, evidence="Said by zqxjwvk", tags=["kvbrnsk"], stakes="high")
    dispositions.promote(bench.reviewer, [memory], reason="zqxjwvk confirmed it")
    vector = filler.randbytes(64)
    tamper(workspace, "INSERT INTO vector (id, model, data) VALUES (?, 'a model', ?)", memory, vector)
    bench.packet(format="seed")
    for _ in range(2):
        bench.wait(DAY // 2)
        back_up(workspace)
    with workspace.database.afresh() as db:
        db.execute("PRAGMA wal_checkpoint(PASSIVE)")
    found = holders(workspace, *TRACES)
    assert found > {"memory.db", "memory.db-wal", *(path.name for path in workspace.backups.files())}
    assert holders(workspace, vector)

    assert erase(bench.reviewer, memory).unfinished == ()
    assert holders(workspace, *TRACES, vector) == set()
    assert audit(workspace).ok


def test_replay_says_redacted_and_the_packet_is_named_as_beyond_reach(bench):
    memory = bench.confirm(SECRET)
    packet = bench.packet()
    remnants = {each.where: each.why for each in erase(bench.reviewer, memory).beyond_reach}
    assert "codex" in remnants[packet.id]
    assert replay(bench.workspace, packet.id).result == "redacted"


def test_other_holders_of_the_words_are_named_without_repeating_them(bench, tmp_path):
    back_up(bench.workspace, tmp_path / "before")
    bench.wait(1)
    first = bench.confirm(SECRET)
    (second,) = writing.edit(bench.reviewer, [first], {"content": "The customer has moved"}).changed
    quoting = bench.propose("Someone was asked", evidence=f"They said: {SECRET.upper()}.")
    bystander = bench.propose("The customer is always right")
    back_up(bench.workspace, tmp_path / "after")

    erasure = erase(bench.reviewer, first, every_version=False)
    named = {each.where for each in erasure.beyond_reach}
    assert named > {second, quoting, str(tmp_path / "after")}
    assert named.isdisjoint({first, bystander, str(tmp_path / "before")})
    assert "qxjwvk" not in erasure.model_dump_json().lower()


def test_every_version_can_go_at_once(bench):
    first = bench.confirm(SECRET)
    (second,) = writing.edit(bench.reviewer, [first], {"stakes": "high"}).changed
    assert erase(bench.reviewer, second, every_version=True).changed == (first, second)
    assert holders(bench.workspace, *TRACES) == set()


def test_a_scrubbed_backup_restores_with_a_tombstone_and_passes_its_audit(bench, tmp_path):
    memory, kept = bench.confirm(SECRET), bench.confirm("Never migrate on Fridays")
    file = Path(back_up(bench.workspace).path)
    erase(bench.reviewer, memory)
    restore(Home(tmp_path / "new"), file, PASSPHRASE, use_keyring=False)
    assert audit_home(Home(tmp_path / "new")).ok
    with Workspace.open(Home(tmp_path / "new")) as restored:
        assert records.show(restored, memory).standing == "erased"
        assert records.show(restored, kept).in_force


def test_an_interrupted_erasure_fails_the_audit_until_it_is_finished(bench, monkeypatch):
    memory = bench.confirm(SECRET)
    back_up(bench.workspace)
    with monkeypatch.context() as killed:
        killed.setattr(BackupStore, "erase", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            erase(bench.reviewer, memory)
    assert audit(bench.workspace).problems == (f"The erasure of {memory} is not finished.",)
    rebuild(bench.workspace)
    assert audit(bench.workspace).ok
    assert holders(bench.workspace, *TRACES) == set()


def test_a_reader_that_pins_the_log_is_reported_and_not_passed_over(bench):
    memory = bench.confirm(SECRET)
    with closing(Workspace.open(bench.workspace.home, timeout=0.05)) as hasty:
        with bench.workspace.reading():
            (remnant,) = erase(unlock(hasty, PASSPHRASE), memory).unfinished
        assert "log" in remnant.where
        assert scrub(hasty) == []
        assert holders(hasty, *TRACES) == set()


def test_a_row_edited_to_say_erased_destroys_nothing(bench):
    memory = bench.confirm(SECRET)
    tamper(bench.workspace, "UPDATE memory SET standing = 'erased'")
    scrub(bench.workspace, [memory])
    rebuild(bench.workspace)
    assert bench.in_force() == {SECRET}


def test_the_file_that_a_workspace_was_restored_from_is_named_as_beyond_reach(cli, tmp_path, monkeypatch):
    memory = cli.json("propose", SECRET)["id"]
    cli("backup", "-o", file := tmp_path / "carried")
    monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / "new"))
    cli("restore", file, "--no-keyring", *cli.unlock)
    assert str(file) in [each["where"] for each in cli.json("erase", memory, "--yes", *cli.unlock)["beyond_reach"]]
