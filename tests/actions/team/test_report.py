"""An auditor learns what an agent was served, who approved it, and what has become of it."""

import csv
import io

from muniment import Agent
from muniment.anthropic import MemoryTool
from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.review import dispositions, writing
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.promotion import put_in_force
from muniment.app.actions.review.transaction import review_transaction
from muniment.app.actions.review.undo import undo
from muniment.app.actions.serving.explain import explain
from muniment.app.actions.serving.grants import Caller
from muniment.app.actions.team.report import report
from muniment.models.instants import DAY, iso
from muniment.models.team.report import Inquiry
from muniment.models.vocabulary import Guard
from tests.support.sessions import Session
from tests.support.team import Team, meet


def asked(bench, agent="codex", **period):
    return report(bench.workspace, Inquiry.parse({"agent": agent, **period}))


def test_each_serving_names_its_approvers_then_and_its_fate_since(bench, tmp_path):
    with Team(bench, tmp_path) as team:
        dana, eli = team.dana, team.add("eli")
        retracted, replaced, erased, kept = (
            dana.confirm(f"The {each} is blue") for each in ("sky", "sea", "key", "car")
        )
        approved_at = dana.now
        meet(dana, eli)
        undone = eli.confirm("The door is blue")
        eli.issue("blue", recipient="Codex")
        undo(eli.reviewer)
        eli.wait(DAY)
        dispositions.promote(eli.reviewer, [kept])
        dispositions.retract(eli.reviewer, [retracted], reason="It is grey")
        writing.edit(eli.reviewer, [replaced], {"content": "The sea is green"})
        erase(eli.reviewer, erased)
        eli.issue("blue")
        meet(eli, dana)
        first, second = asked(dana)

    items = {each.id: each for each in first.items}
    assert (first.issued_by, first.how, items[erased].content) == ("eli", "asked", "")
    assert {each.id: (each.approved_by, each.since and each.since.standing) for each in first.items} == {
        retracted: (("dana",), "retracted"),
        replaced: (("dana",), "superseded"),
        erased: (("dana",), "erased"),
        kept: (("dana",), None),
        undone: (("eli",), "pending"),
    }
    assert items[retracted].approvals[0].at == approved_at
    assert dict(items[retracted].since) == {"standing": "retracted", "at": eli.now, "by": "eli", "reason": "It is grey"}
    assert {each.content: each.approved_by for each in second.items} == {
        "The car is blue": ("dana", "eli"),
        "The sea is green": ("eli",),
    }


def test_an_explanation_is_reported_with_its_lineage_and_evidence_and_only_within_the_period(bench):
    old = bench.confirm("Logs are kept a week")
    new = bench.confirm("Logs are kept a month", supersedes=old, evidence="ops/logging.tf")
    pending = bench.propose("Logs are compressed")
    bench.issue(recipient="gemini")
    bench.issue()
    bench.wait(2 * DAY)
    for each in (new, pending):
        explain(bench.workspace, Caller(agent="codex"), each)

    day = iso(bench.now)[:10]
    (serving,) = asked(bench, "agent:codex", start=day, end=day)
    assert (serving.how, [each.id for each in serving.items]) == ("explain", [new, old])
    assert "Evidence: ops/logging.tf" in serving.items[0].words
    assert [each.how for each in asked(bench, end=iso(bench.now - DAY)[:10])] == ["asked"]


def test_the_command_gives_a_table_json_and_a_csv_without_formulas_and_show_gives_the_text(cli, tmp_path):
    memory_id = cli.json("propose", '=HYPERLINK("x", "Grüße")')["id"]
    cli("promote", memory_id, *cli.unlock)
    packet = cli.json("packet", "--purpose", "Greet", "--recipient", "codex")
    cli("retract", memory_id, *cli.unlock)

    (serving,) = cli.json("report", "--agent", "codex")
    assert (serving["packet_id"], serving["items"][0]["approved_by"]) == (packet["id"], ["dana"])
    assert "Since retracted by dana" in cli("report", "--agent", "codex").out
    cli("report", "--agent", "codex", "-o", tmp_path / "report.CSV")
    (row,) = csv.DictReader(io.StringIO((tmp_path / "report.CSV").read_text("utf-8-sig")))
    assert (row["words"], row["since"]) == ('\'=HYPERLINK("x", "Grüße")', "retracted")
    assert cli.json("show", packet["id"][:10])["text"] == packet["text"]
    assert "have been served: codex" in cli("report", "--agent", "codx").out
    assert (
        "ends before" in cli("report", "--agent", "codex", "--from", "2026-02-02", "--to", "2026-01-01", status=1).err
    )
    assert "No one packet" in cli("show", "p-x", status=1).err


def test_each_moment_of_a_hook_is_reported_and_so_is_a_guards_reason(bench, tmp_path):
    bench.confirm("Standup is at ten", must_keep=True)
    bench.confirm("Migrations need a backup", paths=["db/**"])
    guarded = bench.propose("Never force a push", commands=["git push"])
    with review_transaction(bench.reviewer) as review:
        put_in_force(review, review.change.get(guarded), False, Guard.BLOCK)
    session = Session(bench, tmp_path).started()
    session.edit("db/1.sql")
    assert session.run("git push --force").decision == "deny"
    bench.confirm("Invoices are numbered by year", kind="decision")
    session.prompt("How are invoices numbered?")
    assert [(each.how, [item.content for item in each.items]) for each in asked(bench, "claude-code")] == [
        ("start", ["Standup is at ten"]),
        ("tool", ["Migrations need a backup"]),
        ("guard", ["Never force a push"]),
        ("prompt", ["Invoices are numbered by year"]),
    ]


def test_a_read_through_a_drop_in_is_reported(bench):
    with Agent("codex") as agent:
        tool = MemoryTool(agent)
        tool.call({"command": "create", "path": "/memories/notes.md", "file_text": "Standup is at ten\n"})
        dispositions.promote(bench.reviewer, [each.id for each in inbox(bench.workspace)])
        tool.call({"command": "view", "path": "/memories/notes.md"})
    (serving,) = asked(bench)
    assert (serving.how, serving.items[0].approved_by) == ("drop-in", ("dana",))
    assert "Standup is at ten" in serving.items[0].content
