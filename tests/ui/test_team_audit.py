"""The window asks for two people, answers an auditor, and keeps one's own devices."""

import pytest
from PySide6.QtWidgets import QLineEdit

from muniment.app.actions.review import dispositions
from muniment.ui.pages.devices import ask_to_join_own
from muniment.ui.places import Place
from tests.bench import PASSPHRASE
from tests.support.team import Seat, Team, meet


@pytest.fixture
def team(bench, tmp_path):
    with Team(bench, tmp_path) as team:
        yield team


def test_an_owner_signs_the_policy_and_a_teammate_countersigns_with_one_key(team, open_window):
    dana, eli = team.dana, team.add("eli")
    ui = open_window(dana.reviewer)
    ui.go(Place.TEAM)
    ui.press("T", "Return")
    assert "Two people must approve: high stakes, everywhere." in ui.text()
    memory_id = dana.propose("Refunds need a manager", stakes="high")
    ui.notice()
    ui.go(Place.NEEDS_YOU)
    ui.press("1")
    assert "once a second reviewer does" in ui.said
    ui.go(Place.SNOOZED)
    assert "Waits for another reviewer" in ui.text()
    ui.window.hide()

    meet(dana, eli)
    theirs = open_window(eli.reviewer)
    assert "dana approved it" in theirs.text()
    theirs.click("Countersign")
    assert (eli.show(memory_id).in_force, eli.show(memory_id).approved_by) == (True, ("dana", "eli"))


def test_the_report_leads_with_what_was_retracted_and_names_a_bad_date(bench, open_window):
    _, retracted = bench.confirm("The sea is blue"), bench.confirm("The sky is green")
    bench.issue("sea sky")
    dispositions.retract(bench.reviewer, [retracted], reason="Looked up")
    ui = open_window(bench.reviewer)
    ui.run("Report what")
    assert [each.item.content for each in ui.page.memories.values] == ["The sky is green", "The sea is blue"]
    assert "1 no longer stands" in ui.text()
    assert "Retracted by dana" in ui.text()
    ui.page.start.setFocus()
    ui.type("soon")
    ui.press("Return")
    assert "soon" in ui.page.summary.text()


def test_a_device_is_added_with_the_code_that_the_first_one_shows_and_no_team_appears(bench, ui, tmp_path):
    bench.confirm("I take insulin", boundary="private")
    ui.run("My devices")
    ui.page.private.click()
    ui.settle()
    ui.press("A")
    ui.type(str(tmp_path / "stick"))
    ui.press("Return")
    mirror, code = (each.text() for each in ui.dialog.findChildren(QLineEdit))
    ui.click("Done")

    laptop = Seat(type(bench.workspace.home)(tmp_path / "laptop"), bench.now)
    ask_to_join_own(ui.window, ui.context.writes, laptop.home, laptop.open)
    for field, text in zip(ui.dialog.findChildren(QLineEdit), (mirror, code, PASSPHRASE, "laptop"), strict=True):
        field.setText(text)
    ui.click("Add this device")
    ui.press("Space", "Ctrl+Return")  # There is no keyring, so the box for a key file has the focus.
    ui.click("Sync now")
    with laptop.workspace:
        laptop.sync()
        assert laptop.in_force() == {"I take insulin"}
    assert not ui.context.in_team

    ui.page.devices.selectRow(1)
    ui.press("Del")
    ui.click("Remove")
    assert [(each.name, each.removed) for each in ui.page.devices.values[1:]] == [("laptop", True)]


def test_a_teammate_countersigns_unasked_from_the_library(team, open_window):
    memory_id = team.dana.confirm("Standup is at ten")
    eli = team.add("eli")
    ui = open_window(eli.reviewer)
    ui.go(Place.LIBRARY, memory_id)
    ui.press("C")
    assert eli.show(memory_id).approved_by == ("dana", "eli")
