import pytest
from PySide6.QtCore import QPoint, Qt

from muniment.models.instants import DAY, iso
from muniment.ui.pages import history
from muniment.ui.places import Place


@pytest.fixture
def ui(bench, open_window):
    return open_window(bench.reviewer, [history.FEATURE])


def tab(ui, number):
    ui.go(Place.HISTORY)
    ui.workbench.stage.next_tab(number)
    ui.settle()
    return ui.page


def test_the_two_times_answer_what_was_believed_then_about_then(bench, ui):
    start = bench.now
    old = bench.confirm("Runner A")
    bench.wait(10 * DAY)
    bench.confirm("Runner B", supersedes=old, valid_from=start + 3 * DAY)
    ui.context.lock.hold(bench.reviewer)  # Ten idle days have locked and covered the window.
    page = ui.go(Place.HISTORY)

    def believed():
        return [record.content for record in page.memories.values]

    ui.press("T")
    ui.type(iso(start + 5 * DAY)[:10])
    ui.press("Return")
    assert believed() == ["Runner B"]
    ui.press("Shift+Tab")
    ui.type(iso(start + 9 * DAY)[:10])
    ui.press("Return")
    assert believed() == ["Runner A"]
    ui.press("Up")
    assert believed() == ["Runner B"]
    assert len(page.plot.periods) == 2
    assert not page.grab().isNull()

    ui.type("oops")
    ui.press("Return")
    assert "is not a date" in ui.text()


def test_what_had_ended_before_it_was_known_is_plotted_up_to_that_end(bench, ui, qtbot):
    bench.confirm("The office was in Leeds", valid_to="2020-03-01")
    page = ui.go(Place.HISTORY)
    ui.press("T")
    ui.type("2019-01-01")
    ui.press("Return")
    assert not page.grab().isNull()
    qtbot.mouseClick(page.plot, Qt.MouseButton.LeftButton, pos=QPoint(200, 45))
    ui.settle()
    assert (page.valid_at.text(), len(page.memories.values)) == ("2020-03-01", 1)


def test_changes_are_shown_between_times_and_between_packets(bench, ui):
    bench.packet()
    bench.confirm("New")
    page = tab(ui, 1)
    assert [each.type for each in page.differences.table.values] == ["promoted"]
    ui.press("P")
    assert [each.type for each in page.differences.table.values] == ["added"]


def test_a_branch_merges_with_one_key_and_that_can_be_undone(bench, ui):
    bench.confirm("Try GraphQL", branch="spike", branch_status="fork")
    page = tab(ui, 2)
    ui.press("M")
    assert (page.branches.current.status, bench.in_force(state="proposed")) == ("merged", {"Try GraphQL"})
    ui.press("Z")
    assert page.branches.current.status == "fork"


def test_an_earlier_decision_is_undone_from_the_log(bench, ui):
    bench.confirm("First")
    bench.confirm("Second")
    tab(ui, 3)
    ui.press("Down", "Down", "U", "Return")
    assert bench.in_force() == {"Second"}
