import pytest

from muniment.app.actions.delegation.rules import rules
from muniment.models.instants import DAY
from muniment.ui.pages import rules as feature
from muniment.ui.places import Place


@pytest.fixture
def ui(bench, open_window):
    return open_window(bench.reviewer, [feature.FEATURE])


def test_a_rule_is_written_tried_turned_on_and_revoked_by_keyboard(bench, ui):
    bench.confirm("The logo lives in assets", stakes="low")
    waiting = bench.propose("<b>Dates</b> are parsed in lib", stakes="low")
    page = ui.go(Place.RULES)
    ui.press("N", "Return")
    assert "must name an agent" in ui.text()
    ui.type("codex")
    ui.press("Return")
    assert [rule.mode for rule in rules(bench.workspace)] == ["shadow"]
    assert "It agrees with you" in ui.text()
    assert [(case.fate, case.id) for case in page.cases.values] == [("Would promote", waiting)]

    ui.press("O", "Return")
    assert ui.said == "The rule is on."
    ui.run_job("Rules")
    assert bench.show(waiting).rule is not None
    assert [case.fate for case in page.cases.values] == ["To spot-check"]

    ui.press("R", "Ctrl+Return")
    assert bench.show(waiting).standing == "pending"


def test_the_trial_names_what_is_wrong_with_a_rule(ui):
    ui.run("Delegate")
    ui.type("codex")
    ui.dialog.scope.setText("../shop")
    ui.dialog.try_out()
    assert ("scope" in ui.dialog.verdict.text.text(), "Name an agent" in ui.text()) == (True, False)


def test_signing_a_policy_shows_what_cooled_and_one_key_warms_it(bench, ui):
    memory = bench.confirm("The banner is orange", stakes="low")
    bench.wait(61 * DAY)
    ui.context.lock.hold(bench.reviewer)
    ui.go(Place.RULES)
    ui.workbench.stage.next_tab(1)
    ui.press("C", "Return")
    assert [record.id for record in ui.page.cooled.values] == [memory]
    ui.press("W")
    assert not bench.show(memory).cooled
