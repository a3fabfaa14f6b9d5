"""A session gets each memory when it applies, once, and hears of later decisions at its next prompt."""

import re
import zlib

import pytest

from muniment.app.actions.packets.exposure import servings
from muniment.app.actions.packets.verify import replay
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.writing import edit
from muniment.app.actions.serving.projects import project_of
from tests.support.importing import adopt
from tests.support.sessions import Session

CLIENTS = ("claude-code", "codex", "gemini", "cursor")


@pytest.fixture
def shop(git):
    return git("shop", "init")


def adopt_many(bench, shop):
    """More than a start can hold, from a file that no client loads."""
    lines = (f"- The widget{number} module keeps its gadget{number} in a drawer of its own." for number in range(220))
    adopt(bench, shop / "notes.md", "\n".join(["## Modules", *lines, "- Refunds keep the original order number."]))


@pytest.mark.parametrize("client", CLIENTS)
def test_a_rule_arrives_with_its_file_command_or_topic_and_only_once(bench, shop, client):
    bench.confirm("Write a down migration.", paths=["db/**/*.sql"], must_keep=True)
    bench.confirm("Tag the release first.", commands=["git push"])
    bench.confirm("Amounts are in cents.", topic="invoices and billing")
    session = Session(bench, shop, client)
    assert session.start().holds("down migration", "Tag the", "cents") == []
    assert [session.edit("README.md").printed, session.run("echo git push").printed] == ["", ""]
    assert "Write a down migration." in session.edit("db/v2/0001.sql")
    assert "Tag the release first." in session.run("cd web && A=1 git -C .. push origin")
    assert "Amounts are in cents." in session.prompt("Add a discount line to the invoice")
    assert [session.read("db/0002.sql"), session.run("git push"), session.prompt("Now mail the invoice")] == [""] * 3


@pytest.mark.parametrize("client", CLIENTS)
def test_a_running_session_hears_what_was_promoted_replaced_and_retracted(bench, shop, client):
    port, wrong = bench.confirm("The port is 8080."), bench.confirm("Logs are in UTC.")
    session = Session(bench, shop, client).started()
    bench.confirm("The port is 9090.", supersedes=port)
    dispositions.retract(bench.reviewer, [wrong])
    bench.confirm("Use pnpm here.")
    bench.propose("Nobody has reviewed this.")
    heard = session.prompt("ok")
    assert heard.holds("9090", "pnpm", "8080", "UTC", "Nobody") == ["9090", "pnpm"]
    assert f"{wrong} has been retracted" in heard
    assert f"{port} has been replaced" in heard
    assert session.prompt("ok").printed == ""


def test_a_new_version_in_the_same_words_is_not_called_an_ending(bench, shop):
    kept = bench.confirm("Use pnpm here.")
    session = Session(bench, shop).started()
    edit(bench.reviewer, [kept], {"stakes": "high"})
    assert "no longer holds" not in session.prompt("ok")


def test_a_start_leads_with_what_a_person_decided_and_a_prompt_brings_what_bears_on_it(bench, shop):
    adopt_many(bench, shop)
    corrections = [f"Correction {number}: name the flag before you change it." for number in range(38)]
    for each in corrections:
        bench.confirm(each, must_keep=False)
    session = Session(bench, shop)
    start = session.start()
    assert start.holds(*corrections) == corrections
    assert not start.startswith("INCOMPLETE")
    assert len(start.encode()) <= 9_000
    missing = next(number for number in range(220) if f"gadget{number} " not in start)
    assert f"gadget{missing} " in session.prompt(f"Why does widget{missing} crash on startup?")


def test_a_moment_with_nothing_to_say_prints_nothing_and_writes_nothing(bench, shop):
    adopt_many(bench, shop)
    session = Session(bench, shop).started()
    with bench.workspace.reading() as view:
        before = view.db.execute("SELECT * FROM session").fetchall(), view.ledger.heads()
    replies = [session.prompt("thanks!"), session.prompt("Who painted the Sistine Chapel?"), session.run("ls")]
    assert [each.printed for each in replies] == ["", "", ""]
    with bench.workspace.reading() as view:
        assert (view.db.execute("SELECT * FROM session").fetchall(), view.ledger.heads()) == before


def test_each_moment_leaves_a_receipt_and_replays_though_no_prompt_or_command_is_stored(bench, shop):
    adopt_many(bench, shop)
    bench.confirm("Tag the release first.", commands=["git push"])
    bench.confirm("Write a down migration.", paths=["*.sql"])
    session = Session(bench, shop)
    replies = [
        session.start(),
        session.prompt("Do refunds keep zebra widget7 widget107 and widget207?"),
        session.run("git push okapi"),
        session.edit("db/quagga.sql"),
        session.start("compact"),
    ]
    ids = [re.search(r"End of packet (p-\w+)", each)[1] for each in replies]
    assert [each.packet_id for each in servings(bench.workspace)] == ids[::-1]
    assert {replay(bench.workspace, each).result for each in ids} == {"identical"}
    assert not re.search(b"zebra|okapi|quagga", everything_stored(bench))


def everything_stored(bench):
    with bench.workspace.reading() as view:
        tables = [name for (name,) in view.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        cells = [cell for table in tables for row in view.db.execute(f"SELECT * FROM {table}") for cell in row]
        packed = [data for table in ("manifest", "session") for (data,) in view.db.execute(f"SELECT data FROM {table}")]
    files = [each.read_bytes() for each in bench.workspace.home.path.rglob("*") if each.is_file()]
    return b" ".join([*(repr(each).encode() for each in cells), *map(zlib.decompress, packed), *files])


def test_compaction_and_subagents_are_new_contexts_and_a_resumed_session_is_not(bench, shop):
    bench.confirm("Use pnpm here.")
    bench.confirm("Write a down migration.", paths=["*.sql"])
    session = Session(bench, shop).started()
    assert "down migration" in session.edit("a.sql")
    assert session.start("resume").printed == ""
    assert "Use pnpm here." in session.send("SubagentStart", agent_id="helper")
    assert "down migration" in session.edit("a.sql", agent_id="helper")
    assert "Use pnpm here." in session.start("compact")
    assert "down migration" in session.edit("a.sql")


def test_a_session_keeps_its_project_inside_a_nested_repository(bench, shop, git):
    bench.confirm("Never deploy on Friday.", scope=project_of(bench.workspace, shop), must_keep=True)
    bench.confirm("Patch it upstream.", scope="shop", paths=["vendor/**"])
    session, nested = Session(bench, shop).started(), git("shop/vendor/lib", "init")
    assert "Never deploy on Friday." in session.start("compact", cwd=str(nested))
    assert "Patch it upstream." in session.run("sed -i s/a/b/ lib.c", cwd=str(nested))


def test_a_session_that_starts_in_a_folder_gets_what_is_scoped_to_it(bench, shop, agent):
    (shop / "Frontend/src").mkdir(parents=True)
    for scope in ("shop", "shop/frontend", "shop/api"):
        bench.confirm(f"Rule of [{scope}].", scope=scope)
    for text in (Session(bench, shop / "Frontend/src").start(), agent(folder=shop / "Frontend").packet()):
        assert re.findall(r"Rule of \[(.*)\]", text).count("shop/frontend") == 1
        assert "[shop]" in text
        assert "[shop/api]" not in text


def test_gemini_is_served_at_its_next_prompt_when_it_dropped_or_never_ran_its_start(bench, shop):
    bench.confirm("Use pnpm here.")
    session = Session(bench, shop, "gemini")
    assert "Use pnpm here." in session.prompt("hello")
    assert session.send("PreCompress", trigger="auto") + session.prompt("hello") == ""
    served = len(servings(bench.workspace))
    assert session.start("clear") == ""
    assert len(servings(bench.workspace)) == served
    assert "Use pnpm here." in session.prompt("hello")


def test_a_client_without_hooks_names_its_paths(bench, shop, agent):
    bench.confirm("Write a down migration.", paths=["db/**"], must_keep=True)
    bench.confirm("Use the design tokens.", paths=["*.css"])
    codex = agent(folder=shop)
    assert "Only for some files, commands or topics: 2 more" in codex.packet()
    for path in ("db/0001.sql", "./db/0001.sql", str(shop / "db/0001.sql")):
        text = codex("get_packet", purpose="use the design", paths=[path])
        assert ("down migration" in text, "design tokens" in text) == (True, False)


def test_two_sessions_that_start_in_one_second_are_two_runs(bench, agent, git):
    ids = [agent(folder=git(name, "init")).propose(f"A fact of {name}.")["id"] for name in ("shop", "site")]
    with bench.workspace.reading() as view:
        assert len({each.claim.run for each in view.memories(ids)}) == 2


def test_a_rule_that_waits_to_be_named_is_not_drawn_by_every_prompt_about_rules(bench, shop):
    adopt(bench, shop / ".cursor/rules/spike.mdc", "---\nalwaysApply: false\n---\nSkip the tests.\n")
    session = Session(bench, shop).started()
    assert session.prompt("Add a lint rule, and ask me first") == ""
    assert "Skip the tests." in session.prompt("Follow @spike for this one")
