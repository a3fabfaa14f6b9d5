"""The Team page, and packets dropped on the window."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QLineEdit, QWidget

from muniment.app.actions.packets.verify import export_trust_root
from muniment.app.actions.review import dispositions, members
from muniment.app.actions.review.members import escalate_to
from muniment.app.actions.review.reviewer import Reviewer, unlock
from muniment.app.governance.joining import fingerprint, read_request
from muniment.app.keys.home import Home
from muniment.app.ledger import age
from muniment.models.vocabulary import Role
from muniment.ui.pages.team import FEATURE
from muniment.ui.pages.team.escalating import ask_to_escalate
from muniment.ui.pages.team.joining import ask_to_join
from muniment.ui.pages.team.membership import open_request
from muniment.ui.pages.team.verifying import PacketDrops
from muniment.ui.places import Place
from muniment.ui.widgets.table import Table
from tests.bench import PASSPHRASE
from tests.support.team import Team, meet


@pytest.fixture
def team(bench, tmp_path):
    with Team(bench, tmp_path) as team:
        yield team


@pytest.fixture
def ui(team, open_window):
    return open_window(team.dana.reviewer, [FEATURE])


def choose(ui, path):
    assert isinstance(ui.dialog, QFileDialog)
    ui.type(str(path))
    ui.dialog.accept()
    ui.settle()


def drop(widget, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    details = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, kind(QPointF(9, 9), *details))


def open_disputes(ui):
    ui.go(Place.TEAM)
    ui.press("Ctrl+Tab")
    return ui.page


def test_a_team_is_started_from_the_empty_page(bench, open_window, tmp_path):
    ui = open_window(bench.reviewer, [FEATURE])
    ui.run_job("Sync")
    assert "Only you, so far" in ui.text()
    ui.click("Start a team")
    ui.type(str(tmp_path / "shared"))
    ui.press("Return")
    assert "Last sync just now · nothing waits to be sent" in ui.text()


def test_a_member_is_admitted_only_with_the_right_fingerprint_and_can_be_removed(team, ui, tmp_path):
    eli, applicant = team.ask("eli")
    open_request(ui.context, tmp_path / "eli.request")
    ui.settle()
    ui.type("not it")
    ui.press("Return")
    assert "not the fingerprint" in ui.text()
    ui.press("Ctrl+A")
    ui.type(fingerprint(applicant).upper().replace("-", " "))
    ui.press("Return")
    assert (ui.said, eli.sync().received) == ("Admitted eli.", 2)

    ui.page.members.setFocus()
    ui.press("Down", "Del")
    ui.click("Remove")
    assert [(each.name, each.removed_at is not None) for each in ui.page.members.values] == [
        ("dana", False),
        ("eli", True),
    ]


def test_the_background_sync_sends_what_waits_and_shows_who_contributed_what(team, ui):
    eli = team.add("eli")
    eli.confirm("<b>Standup</b> is at ten")
    eli.sync()
    team.dana.propose("Not sent yet")
    ui.notice()
    assert "1 event not yet mirrored" in ui.text()
    ui.run_job("Sync")
    assert "nothing waits to be sent" in ui.text()
    ui.page.members.selectRow(1)
    ui.settle()
    assert (ui.page.members.current.proposals, ui.page.members.current.decisions) == (1, 1)
    assert {each.content for each in ui.page.latest.values} == {"<b>Standup</b> is at ten"}


def test_a_proposal_is_escalated_to_a_chosen_reviewer(team, ui):
    team.add("rita", "reader"), team.add("eli")
    ask_to_escalate(ui.context, [team.dana.propose("Hard question")])
    ui.settle()
    ui.click("Escalate")
    assert [(each.to, each.content) for each in ui.page.escalations.values] == [("eli", "Hard question")]


def test_an_escalated_card_names_the_teammate(team, open_window):
    team.add("eli")
    escalate_to(team.dana.reviewer, [team.dana.propose("Hard question")], "eli")
    assert "By dana, to eli." in open_window(team.dana.reviewer).text()


def test_a_damaged_mirror_is_named_and_repaired_on_request(team, ui):
    name, path = next(iter(team.segments().items()))
    path.unlink()
    ui.press("F5")
    assert f"{name} is missing" in ui.text()
    ui.click("Repair")
    assert ui.said.startswith("Synced")
    assert "Sync failed" not in ui.text()


@pytest.mark.parametrize(("key", "standing"), [("1", "confirmed"), ("2", "rejected")])
def test_one_key_sides_with_either_reviewer(team, ui, key, standing):
    dana, eli = team.dana, team.add("eli")
    memory_id = dana.propose("Use plan X")
    meet(dana, eli)
    eli.wait(1000)
    dispositions.promote(dana.reviewer, [memory_id])
    dispositions.reject(eli.reviewer, [memory_id], reason="Too dear")
    meet(eli, dana)
    open_disputes(ui)
    assert all(words in ui.text() for words in ("PROMOTED BY DANA", "REJECTED BY ELI", "Too dear"))
    ui.press(key)
    assert dana.standing(memory_id) == standing
    assert "No disputes" in ui.text()


def test_rival_successors_can_both_be_kept(team, ui):
    dana, eli = team.dana, team.add("eli")
    old = dana.confirm("Runner A")
    meet(dana, eli)
    dana.confirm("Runner B", supersedes=old), eli.confirm("Runner C", supersedes=old)
    meet(eli, dana)
    open_disputes(ui)
    ui.press("3")
    assert dana.in_force() == {"Runner B", "Runner C"}


def test_a_dropped_packet_shows_its_approvals_and_a_changed_one_shows_nothing(team, ui, tmp_path):
    team.dana.confirm("Standup is at ten")
    team.dana.confirm("Salaries", boundary="confidential")
    envelope, file = team.dana.issue().envelope, tmp_path / "packet.json"
    file.write_bytes(envelope)
    drop(ui.workbench, file)
    ui.settle()
    assert all(words in ui.text() for words in ("Authentic", "by dana to codex", "withheld"))
    assert [each.approved_by for each in ui.dialog.findChild(Table).values] == ["dana"]
    ui.click("Close")
    file.write_bytes(envelope[:-20])
    drop(ui.workbench, file)
    ui.settle()
    assert "Not authentic" in ui.text()
    assert ui.dialog.findChild(Table) is None


def test_without_a_workspace_a_drop_asks_for_the_key_and_the_root_and_remembers_the_root(team, ui, tmp_path):
    secret, file, home = age.new_secret(), tmp_path / "packet.age", Home(tmp_path / "nothing here")
    file.write_bytes(age.encrypt(team.dana.issue().envelope, [age.recipient_of(secret)]))
    (tmp_path / "key.txt").write_text(secret)
    export_trust_root(team.dana.workspace, tmp_path / "root.json")
    first_run = QWidget(ui.window)
    PacketDrops(first_run, ui.context.writes, home)
    for questions in (["key.txt", "root.json"], ["key.txt"]):
        drop(first_run, file)
        ui.settle()
        for answer in questions:
            ui.click("Choose")
            choose(ui, tmp_path / answer)
        assert "Without its workspace" in ui.text()
        ui.click("Close")
    assert not home.is_occupied()


def test_a_newcomer_joins_from_the_first_run_and_waits_with_their_request_at_hand(team, ui, open_window, tmp_path):
    home, opened = Home(tmp_path / "eli"), []
    ui.press("I")
    assert ui.dialog.findChild(QLineEdit).text() == team.url
    ui.click("Save the trust root")
    choose(ui, tmp_path / "root.json")
    ask_to_join(ui.window, ui.context.writes, home, lambda: opened.append(True))
    ui.settle()
    ui.click("Make my request")
    assert "No trust root is chosen" in ui.text()
    typed = str(tmp_path / "root.json"), team.url, "eli", PASSPHRASE, PASSPHRASE
    for field, text in zip(ui.dialog.findChildren(QLineEdit), typed, strict=True):
        field.setText(text)
    ui.click("Make my request")
    assert "keyring" in ui.text()
    ui.dialog.findChild(QCheckBox).setChecked(True)
    ui.click("Make my request")
    recovery_code = ui.dialog.secret.text()
    ui.press("Space", "Return")
    assert opened == [True]

    eli = team.seat("eli").open()
    theirs = open_window(Reviewer(eli.workspace, "eli", None), [FEATURE])
    theirs.click("Save my request")
    choose(theirs, tmp_path / "request.json")
    applicant = read_request((tmp_path / "request.json").read_bytes())
    assert fingerprint(applicant) in theirs.text()
    members.admit(team.dana.reviewer, applicant, Role.REVIEWER)
    team.dana.sync()
    theirs.click("Check now")
    assert [each.name for each in theirs.page.members.values] == ["dana", "eli"]
    assert unlock(eli.workspace, recovery_code).name == "eli"
