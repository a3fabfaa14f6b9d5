import json
from pathlib import Path

import pytest

from muniment.app.actions.review import dispositions
from muniment.app.agents.setup.clients import CLIENTS
from muniment.app.agents.setup.connection import is_connected
from muniment.models.vocabulary import Boundary, Kind
from muniment.ui.pages.files import first_run
from muniment.ui.pages.files.patches import OutdatedBar
from muniment.ui.places import Place
from tests.support.importing import in_state, write
from tests.support.repositories import Repository, proposals, saying

AGENTS = (
    "# Tooling\n\n- Install packages with npm.\n- Run the linter.\n\n# Releasing a version\n\n- Tag it on a Friday.\n"
)


@pytest.fixture
def shop(tmp_path):
    return Repository(tmp_path / "shop", {"AGENTS.md": AGENTS})


def test_the_first_run_reads_only_what_is_ticked_and_ends_on_the_next_packet(ui, bench, shop, tmp_path, monkeypatch):
    other = Repository(tmp_path / "other", {"AGENTS.md": "- Leave this one alone.\n"})
    write(
        Path.home() / ".claude.json", json.dumps({"projects": {str(shop.root): {}, str(other.root): {}, "/gone": {}}})
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("shutil.which", lambda name: None)
    monkeypatch.setattr(first_run, "probe", lambda launch: None)
    ui.run("Find my agents")
    ui.press("Return")
    assert [each.name for each in ui.dialog.clients.ticked] == ["claude-code"]
    projects = ui.dialog.projects
    projects.selectRow([each.folder for each in projects.values].index(shop.root))
    ui.press("Space", "Return", "Return")
    assert ui.dialog.windowTitle() == "Connect Claude Code"
    ui.press("Return")
    assert "This packet holds 3 memories." in ui.text()
    assert is_connected(CLIENTS["claude-code"], bench.workspace.home)
    assert len(bench.in_force()) == 3
    ui.press("Return")
    assert "tokens to every start" in ui.text()


def test_a_first_run_that_finds_no_project_says_so_until_one_is_chosen(ui, shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ui.run("Find my agents")
    ui.press("Return")
    assert "No project was found." in ui.text()
    ui.dialog.add(shop.root)
    assert "No project was found." not in ui.text()


def test_a_previews_rows_can_be_left_out_or_changed_and_later_edits_respect_that(ui, bench, shop):
    ui.workbench.take(shop.root)
    ui.settle()
    ui.press("Space", "Down")
    choices = ui.dialog.findings.choices
    choices.kind.choose(Kind.PREFERENCE)
    choices.audience.choose(Boundary.PRIVATE)
    choices.project.setCurrentIndex(choices.project.findData(""))
    choices.kind.activated.emit(0)
    ui.click("Adopt")
    assert {(each.content[-7:], each.scope, each.boundary) for each in in_state(bench, "confirmed")} == {
        ("linter.", "", "private"),
        ("Friday.", "shop", "internal"),
    }
    assert bench.show(saying(bench, "linter")).kind == "preference"
    shop.write({"AGENTS.md": AGENTS + "- Announce it.\n"})
    assert [each.content for each in proposals(bench)] == ["Releasing a version: Announce it."]


def test_an_outdated_line_is_named_and_one_key_shows_its_patch(ui, bench, shop):
    shop.track(bench)
    dispositions.retract(bench.reviewer, [saying(bench, "npm")])
    bar = ui.window.findChild(OutdatedBar)
    bar.reload()
    ui.settle()
    assert bar.isVisible()
    assert bar.says.text() == "AGENTS.md, line 3, still says “Install packages with npm.”"
    ui.press("Y")
    assert "\n-- Install packages with npm.\n" in ui.dialog.diff.toPlainText()
    ui.press("Return")
    bar.reload()
    ui.settle()
    assert (shop.read(), bar.isVisible()) == (AGENTS.replace("- Install packages with npm.\n", ""), False)


def test_a_memory_is_written_into_a_file_from_the_library(ui, bench, shop):
    shop.track(bench)
    ui.go(Place.LIBRARY, bench.confirm("Pin new packages.", scope="shop"))
    ui.press("Shift+W", "Return")
    assert "- Run the linter.\n- Pin new packages.\n" in shop.read()


def test_slimming_says_who_loses_the_lines_and_is_undone(ui, bench, shop):
    shop.track(bench)
    ui.go(Place.FILES)
    ui.press("S")
    assert "without Muniment's hooks" in ui.text()
    ui.press("Return")
    assert "Releasing" not in shop.read()
    ui.press("Shift+S")
    assert shop.read() == AGENTS


def test_a_file_that_cannot_be_read_is_named(ui, bench, shop):
    shop.track(bench)
    shop.write({"AGENTS.md": "- Café.".encode("cp1252")})
    ui.run_job("Tracked files")
    assert ui.said.startswith("AGENTS.md: It is not UTF-8 text.")
    assert in_state(bench, "proposed") == []
