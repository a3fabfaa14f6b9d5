import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from muniment.app.actions.library.records import Listing, list_records


def write_memory(ui, applies_to):
    ui.run("New memory")
    ui.type("Write dates year first.")
    ui.dialog.lines["scope"].setFocus()
    ui.type(applies_to)
    ui.dialog.lines["scope"].completer().popup().hide()


def scopes(bench):
    return [each.scope for each in list_records(bench.workspace, Listing(containing="dates"))]


@pytest.mark.parametrize("typed", ["Everywhere", " everywhere "])
def test_everywhere_is_never_a_project(ui, bench, typed):
    write_memory(ui, typed)
    ui.press("Ctrl+Return")
    assert scopes(bench) == [""]


def test_a_new_project_is_confirmed_first(ui, bench):
    write_memory(ui, "Shpo")
    ui.press("Ctrl+Return")
    assert (scopes(bench), "no project “shpo” yet" in ui.dialog.error.text()) == ([], True)
    ui.press("Ctrl+Return")
    assert scopes(bench) == ["shpo"]


def test_a_project_is_picked_from_the_list_by_keys(ui, bench):
    bench.confirm("Logs are JSON.", scope="shop")
    ui.notice()
    write_memory(ui, "")
    ui.press("Down")
    popup = ui.dialog.lines["scope"].completer().popup()
    assert popup.isVisible()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(popup, key)
        print(
            popup.currentIndex().data(),
            popup.model().rowCount(),
            ui.dialog and ui.dialog.lines["scope"].displayText(),
            ui.context.queues.projects,
        )
    ui.settle()
    ui.press("Ctrl+Return")
    assert scopes(bench) == ["shop"]
