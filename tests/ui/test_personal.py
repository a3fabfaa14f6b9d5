from PySide6.QtWidgets import QApplication, QPlainTextEdit

from muniment.app.actions.inbox.queues import inbox
from muniment.ui.places import Place
from muniment.ui.widgets.describe import text_of, warning_chips
from tests.bench import PASSPHRASE
from tests.support.importing import in_state, write


def test_a_chats_list_lands_in_review_personal_and_private(ui, bench):
    ui.press("Ctrl+Shift+K")
    ui.click("Copy the request")
    assert "about me" in QApplication.clipboard().text()
    ui.dialog.findChild(QPlainTextEdit).setPlainText("Das weiß ich über dich:\n1. Du hast Diabetes.\n2. Du magst Tee.")
    ui.click("Preview")
    assert "No coding agent gets it" in ui.text()
    ui.click("Import for review")
    assert [(each.content, each.queue, each.scope, each.boundary) for each in inbox(bench.workspace)] == [
        ("Du hast Diabetes.", "needs_you", "personal", "private"),
        ("Du magst Tee.", "routine", "personal", "private"),
    ]
    assert "Looks like health" in ui.text()


def test_a_chat_export_is_personal_and_its_preview_says_what_is_missed(ui, bench, tmp_path):
    export = [{"chat_messages": [{"sender": "human", "text": "I prefer trains."}]}]
    ui.workbench.take(write(tmp_path / "conversations.json", export))
    ui.settle()
    assert "Other languages" in ui.text()
    assert not ui.dialog.adopt.isEnabled()
    ui.click("Import for review")
    (item,) = inbox(bench.workspace)
    assert (item.scope, item.boundary) == ("personal", "private")
    assert (warning_chips(item)[0].text, text_of(item).line.text) == ("Private", "Private · I prefer trains.")


def test_what_an_agent_heard_of_ones_health_shows_its_audience_and_is_kept_private_by_one_key(ui, bench):
    bench.propose("I am seeing a therapist")
    assert not inbox(bench.workspace)[0].bulk
    ui.notice()
    ui.go(Place.NEEDS_YOU)
    assert "Every connected agent in every project gets it." in ui.text()
    ui.press("Shift+P")
    assert [(each.scope, each.boundary) for each in in_state(bench, "confirmed")] == [("personal", "private")]
    assert "therapist" not in bench.packet().text


def test_locking_hides_every_word_and_unlocking_gives_back_what_was_being_typed(ui, bench):
    bench.propose("Never mention the lighthouse.")
    ui.notice()
    ui.go(Place.NEEDS_YOU)
    ui.press("Ctrl+Shift+K")
    typing = ui.dialog
    ui.context.lock.lock()
    ui.press("Ctrl+K")
    assert (ui.dialog, ui.page.isVisible(), typing.isVisible()) == (None, False, False)
    ui.click("Unlock")
    ui.type(PASSPHRASE)
    ui.press("Return")
    assert (ui.dialog, ui.page.isVisible()) == (typing, True)
