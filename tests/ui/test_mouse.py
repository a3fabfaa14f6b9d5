"""The inbox, the sidebar and the palette are driven here by the mouse alone."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from muniment.app.actions.review.dispositions import defer
from muniment.models.instants import DAY
from muniment.ui.places import Place
from muniment.ui.shell.palette import Palette
from tests.support.team import Team


def click(ui, view, row, x=120, button=Qt.MouseButton.LeftButton):
    point = QPoint(x, view.visualRect(view.model().index(row, 0)).center().y())
    QTest.mouseClick(view.viewport(), button, pos=point)
    ui.settle()
    return point


def right_click(ui, view, row):
    point = click(ui, view, row, button=Qt.MouseButton.RightButton)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.viewport().mapToGlobal(point))
    QApplication.sendEvent(view.viewport(), event)
    ui.settle()
    return {each.text(): each for each in ui.workbench.menus.at_the_mouse.actions() if each.isVisible()}


def test_one_click_opens_a_run_and_a_click_on_its_table_opens_that_proposal(ui, bench):
    ids = [bench.propose(text) for text in ("Fonts are bundled.", "Logs are JSON.")]
    ui.notice()
    page = ui.go(Place.ROUTINE)
    click(ui, page.list, 0)
    assert sorted(page.listing.keys[1:]) == sorted(ids)
    table = page.review.several.table
    click(ui, table, 1)
    assert page.review.case.item.id == table.values[1].id


def test_the_context_menu_decides_the_row_that_was_clicked_and_offers_nothing_else(ui, bench):
    for text in ("Never migrate on Fridays.", "Rotate keys yearly."):
        bench.propose(text, kind="caution")
    ui.notice()
    first, second = ui.page.listing.keys
    offered = right_click(ui, ui.page.list, 1)
    assert {"Retire", "Next", "Escalate to…"}.isdisjoint(offered)
    ui.workbench.menus.at_the_mouse.close()
    offered["Reject"].trigger()
    ui.settle()
    assert (bench.show(first).standing, bench.show(second).standing) == ("pending", "rejected")


def test_a_click_in_the_margin_ticks_a_row_and_a_plain_click_clears_the_ticks(ui, bench):
    for text in ("Never migrate on Fridays.", "Rotate keys yearly."):
        bench.propose(text, kind="caution")
    ui.notice()
    for row in (0, 1):
        click(ui, ui.page.list, row, x=18)
    assert len(ui.page.list.ticked) == 2
    click(ui, ui.page.list, 0)
    assert ui.page.list.ticked == []


def test_the_pager_turns_to_the_next_memory_to_compare_with(ui, bench):
    for port in (8441, 8442):
        bench.confirm(f"The admin port is {port}.")
    bench.propose("The admin port is 8444.")
    ui.notice()
    before = ui.page.review.case.other.record.id
    ui.click("1 of 2")
    assert ui.page.review.case.other.record.id != before


def test_a_snoozed_row_says_when_it_returns(ui, bench):
    defer(bench.reviewer, [bench.propose("Fonts are bundled.")], until=bench.now + DAY)
    ui.notice()
    listed = ui.go(Place.SNOOZED).list
    listed.rows.row(0)
    ui.settle()
    assert listed.rows.row(0).chips[0].text == "Returns tomorrow"


def test_the_sidebar_shows_team_only_to_a_team_and_taking_the_focus_goes_nowhere(ui, bench, tmp_path):
    foot = ui.workbench.sidebar.foot
    foot.setFocus(Qt.FocusReason.TabFocusReason)
    assert ([each.value for each in foot.entries], ui.workbench.stage.place) == ([Place.SETTINGS], Place.NEEDS_YOU)
    with Team(bench, tmp_path):
        ui.context.changed.emit()
        ui.settle()
        click(ui, foot, 0)
    assert ui.workbench.stage.place is Place.TEAM


def test_no_key_reaches_the_page_behind_the_palette_and_a_click_beside_it_closes_it(ui, bench):
    memory = bench.propose("Never migrate on Fridays.", kind="caution")
    ui.notice()
    ui.press("Ctrl+K", "Return")
    ui.page.list.setFocus()
    ui.press("1", "Ctrl+4")
    assert (bench.show(memory).standing, ui.workbench.stage.place) == ("pending", Place.NEEDS_YOU)
    QTest.mouseClick(ui.window.findChild(Palette), Qt.MouseButton.LeftButton, pos=QPoint(5, 5))
    ui.press("1")
    assert bench.show(memory).in_force


def test_locking_closes_the_palette(ui):
    ui.press("Ctrl+K")
    palette = ui.window.findChild(Palette)
    ui.context.lock.lock()
    assert not palette.isVisible()


def test_the_arrow_at_the_end_of_a_row_opens_its_memory_in_one_click(ui, bench):
    memory = bench.confirm("Logs are JSON.")
    table = ui.go(Place.HISTORY).memories
    click(ui, table, 0)
    assert ui.workbench.stage.place is Place.HISTORY
    click(ui, table, 0, x=table.viewport().width() - 17)
    assert ui.page.list.current == memory
