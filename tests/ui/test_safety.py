from pathlib import Path

import pytest
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit

from muniment.app.actions.library import records
from muniment.app.actions.review.reviewer import unlock
from muniment.app.actions.safety.backups import back_up
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.ui.pages.safety import FEATURE
from muniment.ui.places import Place
from muniment.ui.rescue import ask_to_recover, ask_to_restore
from tests.bench import PASSPHRASE
from tests.support.forensics import tamper


@pytest.fixture
def ui(open_window, bench):
    ui = open_window(bench.reviewer, [FEATURE])
    ui.go(Place.SETTINGS)
    return ui


def fill(ui, *texts):
    for field, text in zip(ui.dialog.findChildren(QLineEdit), texts, strict=True):
        field.setText(text)


def details(ui):
    return ui.dialog.findChild(QPlainTextEdit).toPlainText()


def test_the_background_audit_speaks_up_and_a_rebuild_mends_it(ui, bench):
    memory = bench.propose("Use MongoDB")
    tamper(bench.workspace, "UPDATE memory SET standing = 'confirmed'")
    ui.run_job("Audit")
    assert memory in details(ui)
    ui.click("Close")
    ui.go(Place.SETTINGS).refresh()
    ui.settle()
    ui.click("Rebuild")
    assert "All is well" in ui.text()


def test_backups_are_taken_in_the_background_and_on_request(ui, bench):
    ui.run_job("Backup")
    assert len(bench.workspace.backups.files()) == 1
    bench.confirm("Never migrate on Fridays")
    ui.click("Back up now")
    assert [backup.events for backup in ui.page.backups.values] == [3]


def test_a_mistyped_passphrase_is_refused_in_place_and_the_right_one_changes_it(ui, bench):
    ui.run("Change passphrase")
    fill(ui, PASSPHRASE, "another invented one", "another invented two")
    ui.click("Change")
    assert "differ" in ui.text()
    fill(ui, PASSPHRASE, "another invented one", "another invented one")
    ui.click("Change")
    assert unlock(bench.workspace, "another invented one").name == "dana"


def test_a_new_recovery_code_is_shown_and_works(ui, bench):
    ui.run("New recovery code")
    fill(ui, PASSPHRASE)
    ui.click("Make")
    assert ui.dialog.secret.text() != bench.recovery_code
    assert unlock(bench.workspace, ui.dialog.secret.text()).name == "dana"


def test_restoring_without_a_keyring_asks_before_using_a_key_file(ui, bench, tmp_path):
    memory, home, opened = bench.confirm("Never migrate on Fridays"), Home(tmp_path / "new"), []
    file = Path(back_up(bench.workspace).path)
    ask_to_restore(ui.window, ui.context.writes, home, lambda: opened.append(Workspace.open(home)))
    fill(ui, str(file), PASSPHRASE)
    ui.click("Restore")
    assert "tick the box" in ui.text()
    ui.dialog.findChild(QCheckBox).click()
    ui.click("Restore")
    with opened[0] as restored:
        assert records.show(restored, memory).in_force


def test_lost_keys_are_recovered_with_the_code(ui, bench):
    home, opened = bench.workspace.home, []
    home.key_file.unlink()
    ask_to_recover(ui.window, ui.context.writes, home, lambda: opened.append(Workspace.open(home)))
    fill(ui, bench.recovery_code)
    ui.dialog.findChild(QCheckBox).click()
    ui.click("Recover")
    with opened[0] as recovered:
        assert recovered.id == bench.workspace.id
