import threading

import pytest
from PySide6.QtWidgets import QApplication

from muniment.app.actions.importing import proposing
from muniment.app.actions.inbox.queues import inbox
from muniment.ui.pages.importing import FEATURE
from muniment.ui.places import Place
from tests.support.importing import adopt, in_state, write


@pytest.fixture
def ui(bench, open_window):
    return open_window(bench.reviewer, [FEATURE])


def drop(ui, *paths):
    for path in paths:
        ui.workbench.take(path)
    ui.settle()
    return ui.dialog


def test_dropped_files_are_previewed_together_then_adopted_and_undone(ui, bench, tmp_path):
    rules = write(tmp_path / "CLAUDE.md", "- Never push <b>to</b> main\n- Use uv\n")
    dialog = drop(ui, rules, write(tmp_path / "r.jsonl", '{"content": "Port 80"}\ncut'))
    assert "3 new · 1 unreadable" in ui.text()
    assert "<b>to</b>" in dialog.findings.details.toPlainText()
    assert "r.jsonl:2" in dialog.findings.remarks.toPlainText()
    assert inbox(bench.workspace) == []
    ui.click("Adopt all")
    assert (len(bench.in_force()), ui.dialog, ui.said) == (3, None, "Adopted 3 records.")
    ui.press("Z")
    assert bench.in_force() == set()


def test_typing_a_project_is_enough_to_be_offered_the_import(ui, qtbot, tmp_path):
    dialog = drop(ui, write(tmp_path / "notes.md", "Use uv"))
    dialog.scope.setFocus()
    ui.type("shop")
    qtbot.waitUntil(lambda: dialog.adopt.isEnabled() and dialog.findings.records.current.claim.scope == "shop")
    assert dialog.scope.hasFocus()


def test_the_project_that_was_typed_is_the_one_imported_into(ui, bench, tmp_path):
    dialog = drop(ui, write(tmp_path / "notes.md", "Use uv"))
    dialog.scope.setFocus()
    ui.type("../x")
    ui.press("Tab")
    assert not dialog.ok.isEnabled()
    dialog.scope.setFocus()
    ui.press("Ctrl+A")
    ui.type("shop")
    ui.press("Tab", "Ctrl+Return")
    assert [each.scope for each in in_state(bench, "proposed")] == ["shop"]
    ui.press("A")
    assert bench.in_force() == {"Use uv"}


def test_a_repositorys_file_is_offered_to_its_project(ui, tmp_path):
    write(tmp_path / "shop/.git/HEAD", "ref: refs/heads/main")
    assert drop(ui, write(tmp_path / "shop/CLAUDE.md", "Use uv")).findings.records.current.claim.scope == "shop"


def test_cancelling_under_way_leaves_nothing(ui, bench, tmp_path, monkeypatch):
    dialog = drop(ui, write(tmp_path / "r.jsonl", [{"content": f"Note {n}"} for n in range(501)]))
    halfway, cancelled, real = threading.Event(), threading.Event(), proposing.import_reading

    def held_halfway(workspace, reading, progress, **more):
        def hold(stage, done, total):
            if stage == "Importing" and done:
                halfway.set()
                cancelled.wait(30)
            progress(stage, done, total)

        return real(workspace, reading, hold)

    monkeypatch.setattr(proposing, "import_reading", held_halfway)
    dialog.ok.click()
    assert halfway.wait(30)
    dialog.cancel.click()
    cancelled.set()
    ui.settle()
    assert in_state(bench, "proposed") == []


def test_contradicting_sources_are_shown_and_settled(ui, bench, tmp_path):
    adopt(bench, tmp_path / "AGENTS.md", "Migrations may run on the replica.")
    drop(ui, write(tmp_path / "CLAUDE.md", "Migrations may not run on the replica."))
    ui.click("Adopt all")
    assert "1 likely contradiction" in ui.text()
    ui.press("C")
    left = ui.dialog.comparison.left.record.content
    ui.press("1")
    assert (bench.in_force(), ui.dialog) == ({left}, None)


def test_candidates_are_put_forward_from_their_import(ui, bench, tmp_path):
    adopt(bench, tmp_path / "s.jsonl", [{"type": "user", "sessionId": "s", "message": {"content": "I prefer tabs."}}])
    ui.go(Place.HISTORY).refresh()
    ui.settle()
    ui.press("F")
    assert [each.content for each in inbox(bench.workspace)] == ["I prefer tabs."]


def test_an_export_says_what_it_left_out(ui, bench, tmp_path):
    bench.confirm("Use uv")
    bench.confirm("The merger is in May", boundary="private")
    ui.run("Export")
    ui.click("Choose a file")
    QApplication.focusWidget().setText(str(tmp_path / "out.jsonl"))
    ui.dialog.accept()
    ui.settle()
    assert ui.said == "Exported 1 record. 1 beyond the boundary was left out."
    assert "Use uv" in (tmp_path / "out.jsonl").read_text()
