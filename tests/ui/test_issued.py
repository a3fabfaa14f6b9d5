import json

import pytest
from PySide6.QtGui import QGuiApplication

from muniment.app.actions.intake.drop_folder import drop_folder
from muniment.app.actions.review import dispositions
from muniment.ui.pages.packets import FEATURE
from muniment.ui.places import Place


@pytest.fixture
def ui(bench, open_window):
    return open_window(bench.reviewer, [FEATURE])


def test_a_pasted_return_lands_and_the_page_follows_its_loop_to_the_close(bench, ui):
    ui.go(Place.PACKETS)
    ui.press("Ctrl+PgDown")
    page = ui.page
    assert "No packet yet" in ui.text()
    used = bench.confirm("Use UTC.")
    packet = bench.packet("<b>plan</b>", recipient="chatgpt")
    ui.notice()
    returned = {"packet_id": packet.id, "used": [used], "claims": ["Show local time."], "trace": "Read it."}
    QGuiApplication.clipboard().setText(f"Here you are:\n```json\n{json.dumps(returned)}\n```")
    ui.press("V", "Ctrl+Return")
    assert (ui.dialog, ui.said) == (None, "The return brought 1 new proposal.")
    assert all(words in ui.text() for words in ("waiting for your decision", "<b>plan</b>", "Read it."))
    assert [each.content for each in page.memories.values] == ["Show local time.", "Use UTC."]

    dispositions.promote(bench.reviewer, page.packets.current.proposals)
    later = bench.packet()
    ui.notice()
    assert page.facts.facts["Inherited by"] == later.id
    ui.press("K", "R")
    assert page.facts.facts["Packet"] == later.id
    assert "identical" in ui.said


def test_a_refused_paste_stays_in_its_dialog_with_the_reason(ui):
    QGuiApplication.clipboard().setText('{"packet_id": "p-0123", "claims": ["Lost?"]}')
    ui.run("Paste a return")
    ui.press("Ctrl+Return")
    assert "No packet within reach" in ui.dialog.error.text()


def test_returns_come_from_the_drop_folder_and_from_a_file_dropped_on_the_window(bench, ui, tmp_path):
    packet = bench.packet()
    (drop_folder(bench.workspace) / "a.json").write_text(json.dumps({"packet_id": packet.id, "claims": ["A.", "B."]}))
    ui.run_job("Dropped returns")
    assert ui.said == "The return brought 2 new proposals."
    (tmp_path / "c.json").write_text(json.dumps({"packet_id": packet.id, "claims": ["B.", "C."]}))
    ui.workbench.take(tmp_path / "c.json")
    ui.settle()
    assert ui.said == "The return brought 1 new proposal."
