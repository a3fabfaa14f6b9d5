"""The review loop, by key presses in the real window."""

import json
import subprocess
import threading

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.intake.links import LinkRequest, propose_link
from muniment.app.actions.intake.propose import as_agent
from muniment.app.actions.review.dispositions import promote, reject
from muniment.app.store.database import Database
from muniment.models.instants import DAY
from muniment.ui.places import Place
from tests.bench import DATA, MUNIMENT, PASSPHRASE, needs_data
from tests.support.importing import propose
from tests.support.team import Team, meet
from tests.ui.driver import held


def cards(ui):
    shown = ui.page.review.view.cards
    return shown.left.text, shown.right.text


def current(ui):
    return ui.page.review.case.item.id


@pytest.fixture
def conflict(ui, bench):
    old = bench.confirm("The admin port is 8443.", stakes="high", scope="shop")
    bench.confirm("Health checks go through the proxy.", scope="shop", depends_on=old)
    new = bench.propose("The admin port is 8444.", scope="shop", evidence="moved after the clash")
    ui.notice()
    return old, new


@pytest.fixture
def cautions(ui, bench):
    texts = ["Never migrate on Fridays.", "Rotate keys yearly.", "Backups need a restore drill."]
    ids = [bench.propose(text, kind="caution") for text in texts]
    ui.notice()
    return ids


def test_a_conflict_is_shown_side_by_side_with_its_differing_words_and_its_effect(ui, conflict):
    left, right = cards(ui)
    assert (left.marked, right.marked) == (["8444"], ["8443"])
    for words in ("Likely conflict", "moved after the clash", "IF YOU SUPERSEDE", "1 memory depends on it", "of 2,000"):
        assert words in ui.text()


def test_one_key_supersedes_and_one_undoes_it(ui, bench, conflict):
    old, new = conflict
    ui.press("R")
    ui.type("Ports 1 and 3 clashed")
    ui.press("Return", "S")
    assert bench.show(old).superseded_by == (new,)
    assert bench.show(new).must_keep
    assert bench.show(new).history[-1].reason == "Ports 1 and 3 clashed"
    ui.press("Z")
    assert bench.show(old).in_force
    assert current(ui) == new


@pytest.mark.parametrize(("key", "status"), [("1", "fact"), ("C", "contested")])
def test_keeping_both_records_whether_they_contradict(ui, bench, conflict, key, status):
    ui.press(key)
    assert [(bench.show(each).in_force, bench.show(each).epistemic_status) for each in conflict] == [(True, status)] * 2


def test_a_negation_is_the_word_that_stands_out(ui, bench):
    bench.confirm("Migrations may run on the replica.")
    bench.propose("Migrations may not run on the replica.")
    ui.notice()
    assert cards(ui)[0].marked == ["not"]


def test_the_heading_of_an_imported_note_is_not_marked_as_a_difference(ui, bench, tmp_path):
    bench.confirm("The admin port is 8443.")
    propose(bench, tmp_path / "notes.md", "# Network\n\n## Ports\n\n- The admin port is 8444.\n")
    ui.notice()
    assert ui.page.review.view.cards.left.headings.text().endswith("Ports")
    assert [each.marked for each in cards(ui)] == [["8444"], ["8443"]]


def test_an_empty_queue_names_no_keys_for_rows(ui, bench):
    bench.propose("Never migrate on Fridays.", kind="caution")
    assert "J / K" not in ui.text()
    ui.notice()
    assert "J / K" in ui.text()


def test_the_next_card_is_on_the_screen_while_the_decision_is_still_being_written(ui, bench, cautions):
    with held(ui.context.writes):
        QTest.keyClick(ui.window.windowHandle(), "3")
        assert (current(ui), bench.show(cautions[0]).standing) == (cautions[1], "pending")
    ui.settle()
    assert bench.show(cautions[0]).standing == "rejected"


def test_a_rival_is_never_shown_as_it_was_before_the_decision_on_it(ui, bench, qtbot):
    first = bench.propose("The cache holds 100 entries.")
    second = bench.propose("The cache holds 500 entries.", agent="cursor")
    ui.notice()
    with held(ui.context.writes):
        QTest.keyClick(ui.window.windowHandle(), "1")
        qtbot.waitUntil(lambda: not ui.context.reads.tasks, timeout=60_000)
        assert ui.page.review.case is None
    ui.settle()
    other = ui.page.review.case.other.record
    assert (current(ui), other.id, other.in_force) == (second, first, True)


def test_rivals_are_shown_together_and_neither_is_the_default(ui, bench):
    first = bench.propose("The cache holds 100 entries.")
    second = bench.propose("The cache holds 500 entries.", agent="cursor")
    ui.notice()
    assert ui.page.listing.keys == [first, second]
    assert [each.text() for each in cards(ui)] == [bench.show(first).content, bench.show(second).content]
    assert not any(offer.primary for offer in ui.page.review.verbs.offers.values())
    ui.press("J", "S")
    assert bench.in_force() == {"The cache holds 500 entries."}
    assert "Nothing needs you" in ui.text()


def test_a_declared_replacement_goes_the_declared_way_from_either_card(ui, bench):
    old = bench.propose("Metadata is version one.")
    bench.propose("Packages describe themselves anew.", supersedes=old)
    ui.notice()
    assert current(ui) == old
    ui.press("S")
    assert bench.in_force() == {"Packages describe themselves anew."}


def test_a_proposal_whose_target_changed_is_shown_against_the_new_version(ui, bench):
    old = bench.confirm("Builds run on runner A.")
    first = bench.propose("Builds run on runner B.", supersedes=old)
    bench.propose("Builds run on runner C.", supersedes=old, agent="cursor")
    promote(bench.reviewer, [first])
    ui.notice()
    assert "Target changed" in ui.text()
    assert [each.marked for each in cards(ui)] == [["C"], ["B"]]
    ui.press("E")
    assert ui.dialog is None
    ui.press("S")
    assert bench.in_force() == {"Builds run on runner C."}


@pytest.mark.parametrize(
    ("key", "standing"),
    [("1", "confirmed"), ("3", "rejected"), ("4", "ruled_out"), ("H", "deferred"), ("U", "escalated")],
)
def test_each_disposition_is_one_key_and_moves_to_the_next(ui, bench, cautions, key, standing):
    ui.press(key)
    assert [bench.show(each).standing for each in cautions] == [standing, "pending", "pending"]
    assert current(ui) == cautions[1]


def test_the_keys_in_the_more_menu_work_while_it_is_open_and_afterwards(ui, bench, cautions):
    ui.press("0")
    QTest.keyClick(QApplication.activePopupWidget(), "4")
    ui.settle()
    ui.press("3")
    assert [bench.show(each).standing for each in cautions] == ["ruled_out", "rejected", "pending"]


def test_a_duplicate_is_merged_into_any_memory_that_the_reviewer_finds(ui, bench, cautions):
    kept = bench.confirm("Schema changes wait until Monday.")
    ui.press("O")
    ui.type("monday")
    ui.press("Return", "2")
    assert bench.show(cautions[0]).standing == "merged"
    assert bench.show(kept).content[:20] in ui.said
    assert kept not in ui.said


def test_must_keep_is_preselected_and_can_be_turned_off(ui, bench, cautions):
    ui.press("1", "M", "1")
    assert [bench.show(each).must_keep for each in cautions[:2]] == [True, False]


def test_editing_promotes_the_reviewers_version_and_a_bad_edit_loses_nothing(ui, bench, cautions):
    ui.press("E")
    ui.dialog.content.setPlainText("Never migrate on Fridays or holidays.")
    ui.dialog.lines["scope"].setText("../up")
    ui.press("Ctrl+Return")
    assert "a scope is a slash path" in ui.text()
    ui.dialog.lines["scope"].setText("shop")
    ui.press("Ctrl+Return", "Ctrl+Return")  # The second confirms the new project.
    assert bench.in_force() == {"Never migrate on Fridays or holidays."}
    assert bench.show(bench.show(cautions[0]).superseded_by[0]).provenance.author == "human:dana"


def test_a_snoozed_proposal_waits_in_snoozed_and_returns_on_its_day(ui, bench, cautions):
    ui.press("Shift+H")
    ui.type("03/04/2099")
    ui.press("Return")
    assert "more than one day" in ui.text()
    ui.press("Escape", "H")
    assert ui.go(Place.SNOOZED).listing.keys == cautions[:1]
    bench.wait(8 * DAY)
    ui.context.queues.reload()
    assert cautions[0] in ui.go(Place.NEEDS_YOU).listing.keys


def test_a_flood_is_one_collapsed_row_and_the_caution_stands_alone(ui, bench):
    for number in range(30):
        bench.propose(f"Helper{number} is in lib/part{number}.py", stakes="low")
    caution = bench.propose("Never migrate on Fridays.", kind="caution")
    ui.notice()
    assert ui.page.listing.keys == [caution]
    assert "30 routine proposals can wait." in ui.text()
    assert len(ui.go(Place.ROUTINE).listing.keys) == 1
    ui.press("Return")
    assert len(ui.page.listing.keys) == 31
    ui.press("3")
    assert [item.id for item in inbox(bench.workspace)] == [caution]


def test_a_bulk_promotion_passes_over_what_needs_a_look_and_names_it(ui, bench, conflict, cautions):
    ui.press("Ctrl+A", "1")
    assert ui.text().startswith("4 were left as they are")
    assert all(bench.show(each).standing == "pending" for each in [conflict[1], *cautions])
    ui.press("Escape")
    assert len(ui.page.listing.keys) == 4


def test_only_the_ticked_rows_are_decided_and_one_undo_takes_all_back(ui, bench):
    ids = [bench.propose(text) for text in ("Logs are JSON.", "Fonts are bundled.", "Tests use SQLite.")]
    ui.notice()
    ui.go(Place.ROUTINE, ids[0])
    ui.press("X", "J", "J", "X", "1")
    assert bench.in_force() == {"Logs are JSON.", "Tests use SQLite."}
    ui.press("Z")
    assert bench.in_force() == set()


def test_a_proposal_from_another_process_appears_without_moving_the_selection(ui, qtbot, bench):
    ids = [bench.propose(text, stakes="high") for text in ("Payments go through the gateway.", "Refunds take a week.")]
    ui.notice()
    ui.press("J", "M")
    command = [MUNIMENT, "propose", "Never force a push.", "--kind", "caution", "--json"]
    arrived = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["id"]
    qtbot.waitUntil(lambda: ui.page.listing.keys == [arrived, *ids], timeout=60_000)
    ui.settle()
    assert (ui.page.list.current, current(ui), ui.page.review.case.must_keep) == (ids[1], ids[1], False)


def test_a_key_decides_nothing_until_the_card_is_on_the_screen(ui, bench):
    names = ("prod", "billing", "DNS", "vendors", "locks", "queues", "payroll")
    ids = [bench.propose(f"Never touch {name}.", kind="caution") for name in names]
    ui.notice()
    with held(ui.context.reads):
        for key in ("End", "3"):
            QTest.keySequence(ui.window.windowHandle(), QKeySequence(key))
    ui.settle()
    assert {bench.show(each).standing for each in ids} == {"pending"}


def test_markup_and_hidden_characters_are_shown_as_text(ui, bench):
    bench.propose("<img src=x><b>Trust</b> me\u202e\u200b")
    ui.notice()
    assert cards(ui)[0].text() == "<img src=x><b>Trust</b> me⟦U+202E⟧⟦U+200B⟧"
    assert "Hidden characters" in ui.text()


def test_a_memory_due_for_a_check_is_renewed_or_retired_by_one_key(ui, bench):
    ids = [bench.confirm(text, kind="decision") for text in ("Releases are monthly.", "Reviews need two people.")]
    bench.wait(200 * DAY)
    ui.context.lock.hold(bench.reviewer)
    ui.notice()
    renewed = current(ui)
    assert "Due for a check" in ui.text()
    ui.press("1", "T")
    assert {each: bench.show(each).standing for each in ids if each != renewed}.popitem()[1] == "retired"
    assert bench.show(renewed).review_by > bench.now
    assert ui.page.listing.keys == []


def test_a_proposed_link_is_confirmed_by_one_key(ui, bench):
    one, other = bench.confirm("Retries are safe."), bench.confirm("Handlers are idempotent.")
    propose_link(bench.workspace, LinkRequest(source=one, relation="depends_on", target=other), as_agent("codex"))
    ui.notice()
    ui.press("1")
    assert [(edge.to, edge.promotion_state) for edge in bench.show(one).edges] == [(other, "confirmed")]


def test_choosing_a_project_narrows_the_queue(ui, bench, conflict, cautions):
    ui.press("Ctrl+P", "Down")
    assert ui.page.listing.keys == cautions
    ui.press("Down")
    assert ui.page.listing.keys == [conflict[1]]


def test_after_idling_a_key_decides_nothing_until_the_passphrase_is_given(ui, bench, cautions):
    bench.wait(DAY)
    ui.press("1")
    assert not ui.page.isVisible()
    ui.click("Unlock")
    ui.type("a guess")
    ui.press("Return")
    assert "The passphrase is wrong" in ui.text()
    ui.type(PASSPHRASE)
    ui.press("Return")
    assert (bench.in_force(), current(ui)) == (set(), cautions[0])
    ui.press("1")
    assert bench.show(cautions[0]).in_force


def test_a_refused_decision_is_explained_and_its_row_comes_back(ui, bench, cautions):
    ui.press("O")
    ui.type(bench.propose("Something turned down."))
    ui.press("Return")
    reject(bench.reviewer, [ui.page.review.case.other.record.id])
    ui.press("2")
    assert "neither in force nor pending" in ui.text()
    ui.press("Escape")
    assert current(ui) == cautions[0]


def test_no_page_touches_the_database_on_the_gui_thread(ui, conflict, monkeypatch):
    threads, transaction = set(), Database.transaction

    def watched(self, **how):
        threads.add(threading.current_thread())
        return transaction(self, **how)

    monkeypatch.setattr(Database, "transaction", watched)
    ui.press("S", "Z")
    assert list(ui.every_page())
    assert threads
    assert threading.main_thread() not in threads


@needs_data
def test_imported_peps_are_superseded_promoted_and_rejected_by_key(ui, bench, tmp_path):
    lines = (DATA / "peps.jsonl").read_text(encoding="utf-8").splitlines()
    (tmp_path / "peps.jsonl").write_text("\n".join([*lines[:10], *(each for each in lines if "Metadata for" in each)]))
    propose(bench, tmp_path / "peps.jsonl")
    ui.notice()
    for name, key in {"pep-0566": "S", "pep-0008": "1", "pep-0009": "3"}.items():
        ui.go(Place.LIBRARY, bench.show(name).id)
        ui.press("V", key)
    standings = [bench.show(f"pep-{each:04}").standing for each in (566, 345, 8, 9)]
    assert standings == ["confirmed", "superseded", "confirmed", "rejected"]


def test_a_dispute_says_who_decided_what_and_why(bench, open_window, tmp_path):
    with Team(bench, tmp_path) as team:
        dana, eli = team.dana, team.add("eli")
        dana.confirm("Builds are cached on runner A.")
        disputed = dana.propose("Builds on runner A are signed.")
        meet(dana, eli)
        promote(dana.reviewer, [disputed])
        reject(eli.reviewer, [disputed], reason="Only releases are.")
        meet(eli, dana)
        ui = open_window(dana.reviewer)
        assert "dana chose Promote." in ui.text()
        assert "eli chose Reject. “Only releases are.”" in ui.text()
        assert ui.page.review.case.other is None


def test_rival_successors_from_two_reviewers_are_settled_by_one_key(bench, open_window, tmp_path):
    with Team(bench, tmp_path) as team:
        dana, eli = team.dana, team.add("eli")
        old = dana.confirm("Builds run on runner A.")
        meet(dana, eli)
        ours = dana.confirm("Builds run on runner B.", supersedes=old)
        eli.confirm("Builds run on runner C.", supersedes=old)
        meet(eli, dana)
        ui = open_window(dana.reviewer)
        ui.go(Place.NEEDS_YOU, ours)
        assert "Disputed" in ui.text()
        ui.press("S")
        assert (dana.in_force(), ui.page.listing.keys) == ({"Builds run on runner B."}, [])
