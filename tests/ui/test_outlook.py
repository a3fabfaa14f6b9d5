"""The window guards a caution with one key, edits conditions, and shows what an agent will get."""

import subprocess

import pytest

from muniment.app.actions.serving.projects import project_of
from muniment.models.vocabulary import Guard
from muniment.ui.places import Place
from tests.support.importing import adopt, write
from tests.support.sessions import Session


@pytest.fixture
def shop(bench, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "shop"], check=True)
    project_of(bench.workspace, tmp_path / "shop")
    return write(tmp_path / "shop/api/routes.py", "").parents[1]


@pytest.mark.parametrize(("key", "decision"), [("B", "deny"), ("Shift+B", "ask"), ("Ctrl+B", None)])
def test_one_key_promotes_a_caution_with_a_guard_on_the_command_that_the_panel_names(
    bench, shop, open_window, key, decision
):
    bench.propose("Never run npm here; use pnpm.", kind="caution", scope="shop")
    ui = open_window(bench.reviewer)
    assert "for when they run npm." in ui.text()
    ui.press(key)
    reply = Session(bench, shop).run("npm i")
    assert (reply.decision, "npm" in reply.printed) == (decision, True)


def test_the_panel_says_when_agents_will_get_a_proposal(bench, open_window):
    bench.propose("Keep routes versioned.", stakes="high", paths="api/**", scope="site")
    said = open_window(bench.reviewer).text()
    assert "Agents in site get it when they touch api/**. No repository on this device belongs to its project." in said


def test_the_library_edits_a_guard_shows_the_files_that_match_and_counts_firings(bench, shop, open_window, qtbot):
    memory = bench.confirm("Routes are generated.", scope="shop")
    ui = open_window(bench.reviewer)
    ui.go(Place.LIBRARY, memory)
    assert "It has never been served. No agent has worked in its project" in ui.text()
    ui.press("Shift+G")
    ui.dialog.guard.choose(Guard.BLOCK)
    ui.dialog.condition.paths.setText("*.py")
    qtbot.waitUntil(lambda: "It matches 1 file: api/routes.py" in ui.text())
    ui.click("Save")
    assert Session(bench, shop).edit("api/routes.py").decision == "deny"
    ui.notice()
    assert "Its guard has blocked 1 call." in ui.text()


def test_the_editor_narrows_a_memory(bench, ui):
    memory = bench.confirm("Tag the release first.")
    ui.go(Place.LIBRARY, memory)
    ui.press("E")
    ui.click("Only for some")
    ui.dialog.condition.commands.setText("git push, gh release")
    ui.click("Save")
    assert bench.show(bench.show(memory).object_id).applies_when.commands == ("git push", "gh release")


def test_the_outlook_shows_the_start_packet_and_what_waits_and_tidies_in_one_decision(
    bench, shop, open_window, tmp_path
):
    rules = [{"content": f"Never touch part {n} " + "by hand " * 12, "must_keep": True} for n in range(90)]
    adopt(bench, tmp_path / "old.jsonl", rules, scope="shop")
    bench.confirm("Keep routes versioned.", paths="api/**", scope="shop")
    ui = open_window(bench.reviewer)
    ui.go(Place.AGENTS)
    ui.press("Ctrl+PgDown")
    assert ui.page.packet.toPlainText().startswith("INCOMPLETE")
    ui.press("S", "S")
    assert [each.record.content for each in ui.page.memories.values] == ["Keep routes versioned."]
    ui.press("T")
    ui.click("Tidy")
    assert ui.page.packet.toPlainText().startswith("# Reviewed memory")
    assert "Of 91 in force here, 0 have been served" in ui.text()
