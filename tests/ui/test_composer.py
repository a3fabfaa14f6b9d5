import pytest
from PySide6.QtWidgets import QApplication

from muniment.app.actions.packets.exposure import servings
from muniment.app.actions.packets.verify import trust_root, verify
from muniment.ui.places import Place


@pytest.fixture
def composer(ui, bench):
    bench.confirm("Never migrate on Fridays, because nobody is there at the weekend to mend it.", must_keep=True)
    bench.confirm("The contract caps the fee.", boundary="confidential")
    bench.propose("Use MongoDB.")
    ui.notice()
    return ui.go(Place.PACKETS)


def test_the_preview_follows_the_form_says_what_is_left_out_and_leaves_no_receipt(ui, bench, composer):
    assert "Never migrate" in composer.text.toPlainText()
    assert "withheld" in composer.left_out.text()
    composer.boundary.choose("confidential")
    ui.type("fee")
    assert "caps the fee" in composer.text.toPlainText()
    assert "MongoDB" not in composer.text.toPlainText()
    assert servings(bench.workspace) == []


def test_what_belongs_to_a_project_is_pointed_out(ui, bench, composer):
    bench.confirm("The cart is cached.", scope="shop")
    ui.notice()
    assert "1 memory belongs to a narrower project" in composer.left_out.text()


def test_a_budget_that_is_too_small_offers_the_smallest_that_works(ui, composer):
    composer.budget.setValue(10)
    ui.settle()
    assert (composer.packet, "smallest budget" in ui.text()) == (None, True)
    ui.click("Use the smallest")
    assert composer.packet.tokens <= composer.budget.value()


def test_bad_input_is_explained_in_place(ui, composer):
    composer.as_of.setText("soonish")
    ui.settle()
    assert (ui.dialog, "is not a date" in ui.text()) == (None, True)


def test_what_is_copied_is_on_the_record(ui, bench, composer):
    ui.press("Ctrl+Return")
    (receipt,) = servings(bench.workspace)
    assert receipt.packet_id in QApplication.clipboard().text()


def test_a_proposal_promoted_by_key_is_exported_in_a_file_that_verifies(ui, bench, composer, tmp_path):
    ui.press("Ctrl+2", "1", "Ctrl+8")
    ui.type("mongodb")
    ui.press("Ctrl+S")
    ui.type(str(tmp_path / "packet.json"))
    ui.press("Return")
    verified = verify((tmp_path / "packet.json").read_bytes(), trust_root(bench.workspace), "chat", bench.workspace)
    assert (verified.verdict.authentic, verified.verdict.reproducible) == (True, True)
    assert "Use MongoDB." in verified.packet.payload.text


def test_a_path_that_cannot_be_written_is_explained_and_leaves_no_receipt(ui, bench, composer, tmp_path):
    composer.export(tmp_path / "missing" / "packet.json")
    ui.settle()
    assert "Check the path" in ui.text()
    assert servings(bench.workspace) == []
