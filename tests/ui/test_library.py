import pytest

from muniment.app.actions.library import records
from muniment.ui.places import Place


@pytest.fixture
def ids(ui, bench):
    made = []
    for text in ("Logs are JSON.", "Backups are encrypted.", "The café opens at nine."):
        bench.wait(1000)
        made.append(bench.confirm(text, scope="shop"))
    ui.go(Place.LIBRARY)
    return made[::-1]


def shown(ui):
    return ui.page.details.cards.left.record


def test_search_finds_a_memory_and_shows_its_history(ui, ids):
    ui.press("/")
    ui.type("backup")
    ui.press("Return")
    assert list(ui.page.list.rows.keys) == [ids[1]]
    assert [each.what for each in ui.page.details.history.values] == ["promoted", "proposed"]


def test_a_search_that_finds_nothing_offers_the_other_states(ui, bench, ids):
    pending = bench.propose("Fonts are bundled.")
    ui.press("Ctrl+F")
    ui.type("fonts")
    ui.click("Look in everything")
    assert shown(ui).id == pending


def test_an_empty_library_offers_an_import_and_an_empty_state_does_not(ui):
    ui.go(Place.LIBRARY)
    assert "No memories yet" in ui.text()
    ui.press("S")
    assert "No memory is in this state" in ui.text()
    ui.press("Shift+S")
    ui.click("Import a file")
    assert ui.dialog.windowTitle() == "Import"


def test_a_new_memory_is_in_force_in_one_step(ui, bench):
    ui.press("Ctrl+N", "Ctrl+Return")
    assert "it is empty" in ui.text()
    ui.type("Never deploy 1 or 3 services alone.")
    ui.dialog.choices["stakes"].choose("high")
    ui.press("Ctrl+Return")
    (record,) = records.list_records(bench.workspace, records.Listing())
    assert (record.content, record.must_keep) == ("Never deploy 1 or 3 services alone.", True)


def test_a_short_form_makes_a_new_version_that_is_shown_beside_the_old(ui, bench, ids):
    ui.press("J", "E", "Tab")
    ui.type("Encrypted")
    ui.press("Return")
    assert (shown(ui).short_form, shown(ui).supersedes) == ("Encrypted", (ids[1],))
    assert ui.page.details.cards.right.record.id == ids[1]


def test_scope_boundary_and_must_keep_change_in_bulk_and_undo_together(ui, bench, ids):
    def placed():
        found = records.list_records(bench.workspace, records.Listing())
        return sorted((each.scope, each.boundary, each.must_keep) for each in found)

    ui.press("Shift+J", "B")
    ui.type("Billing")
    ui.press("Tab", "End", "Tab", "Down", "Ctrl+Return", "Ctrl+Return")  # The second confirms the project.
    assert placed() == [("billing", "private", True)] * 2 + [("shop", "internal", False)]
    ui.press("Z")
    assert placed() == [("shop", "internal", False)] * 3


def test_must_keep_and_retire_are_one_key_each(ui, bench, ids):
    ui.press("M", "J", "T")
    assert (bench.show(ids[0]).must_keep, bench.show(ids[1]).standing) == (True, "retired")
    assert shown(ui).id == ids[2]


def test_retracting_first_lists_who_was_served_it(ui, bench, ids):
    bench.issue("backups", scope="shop")
    ui.press("J", "Shift+T")
    assert "It was served in 1 packet" in ui.text()
    ui.press("Return", "Return")  # The second confirms the new project.
    assert bench.show(ids[1]).standing == "retracted"


def test_erasing_takes_more_than_a_stray_return(ui, bench, ids):
    ui.press("Shift+Del", "Return")
    assert bench.show(ids[0]).in_force
    ui.press("Shift+Del")
    ui.click("Erase")
    assert bench.show(ids[0]).standing == "erased"
    assert "café" not in ui.text()


def test_a_candidate_is_put_forward_into_the_inbox(ui, bench):
    candidate = bench.propose("We keep two buttons.", derived=True)
    ui.go(Place.LIBRARY, "derived")
    ui.press("F")
    assert ui.go(Place.ROUTINE).listing.keys == [candidate]


def test_the_palette_reveals_a_memory_in_any_state(ui, bench, ids):
    pending = bench.propose("Fonts are bundled.")
    ui.go(Place.NEEDS_YOU)
    ui.press("Ctrl+K")
    ui.type("bundled")
    ui.press("Return")
    assert shown(ui).id == pending


def listed(ui):
    return [each.content for each in records.records(ui.context.workspace, ui.page.list.rows.keys)]


def test_a_filter_offers_its_values_with_counts_and_narrows_the_list(ui, bench, ids):
    for line, text in ((10, "Wrap errors."), (9, "Name the tests.")):
        bench.confirm(text, source=f"docs/AGENTS.md:{line}", kind="instruction")
    ui.notice()
    ui.press("Shift+F")
    options = ui.page.bar.file.options
    options.close()
    assert options.actions()[-1].text() == "docs/AGENTS.md\t2"
    options.actions()[-1].trigger()
    ui.page.bar.header.buttons["file"].click()
    ui.settle()
    assert listed(ui) == ["Name the tests.", "Wrap errors."]
    ui.click("Clear")
    assert len(listed(ui)) == 5


def test_a_column_sorts_up_then_down_then_not_at_all(ui, ids):
    firsts = []
    for _ in range(3):
        ui.click("Memory")
        firsts.append([text[0] for text in listed(ui)])
    assert firsts == [["B", "L", "T"], ["T", "L", "B"], ["T", "B", "L"]]


def test_nothing_is_decided_while_the_details_are_hidden(ui, bench, ids):
    ui.press("I", "T")
    assert bench.show(ids[0]).in_force
    ui.press("I", "T")
    assert not bench.show(ids[0]).in_force
