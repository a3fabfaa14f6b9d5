import pytest

from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.review import dispositions, writing
from muniment.app.actions.review.batches import adopt_batch
from muniment.app.actions.review.undo import undo
from tests.support.importing import adopt, in_state, propose

BEFORE = "## Style\n- Indent with tabs\n- Never commit secrets\n- The fax is read daily\n"
AFTER = "## Style\n- Log in UTC\n\n- Never commit\n  secrets\n- Indent with four spaces\n"
WAS = {"Style: Indent with tabs", "Style: Never commit secrets", "Style: The fax is read daily"}
NOW = {"Style: Log in UTC", "Style: Never commit secrets", "Style: Indent with four spaces"}


@pytest.fixture
def rules(bench, tmp_path):
    path = tmp_path / "shop" / "CLAUDE.md"
    adopt(bench, path, BEFORE)
    bench.wait(1_000)
    return path


def id_of(bench, words):
    return next(each.id for each in in_state(bench, "confirmed") if words in each.content)


@pytest.mark.parametrize("way", ["inbox", "batch"])
def test_a_changed_file_proposes_only_its_changes(bench, rules, way):
    tabs, fax = id_of(bench, "tabs"), id_of(bench, "fax")
    report = propose(bench, rules, AFTER)
    assert (report.added, report.superseding, report.retirements, report.already_known) == (2, 1, 1, 1)
    assert sorted(each.supersedes for each in inbox(bench.workspace)) == sorted([(), (tabs,), (fax,)])
    assert bench.in_force() == WAS
    assert propose(bench, rules).batch is None
    if way == "inbox":
        dispositions.promote(bench.reviewer, [each.id for each in inbox(bench.workspace)])
    else:
        adopt_batch(bench.reviewer, report.batch)
    assert bench.in_force() == NOW
    assert (bench.show(tabs).standing, bench.show(fax).standing) == ("superseded", "retired")


def test_adopting_a_file_again_decides_the_changes_that_it_proposed(bench, rules):
    propose(bench, rules, AFTER)
    adopt(bench, rules)
    assert (bench.in_force(), inbox(bench.workspace)) == (NOW, [])


def test_lines_that_come_back_are_in_force_again(bench, rules):
    for text, expected in ((AFTER, NOW), (BEFORE, WAS), (AFTER, NOW)):
        adopt(bench, rules, text)
        assert bench.in_force() == expected
        bench.wait(1_000)


def test_an_undone_change_is_a_change_again(bench, rules):
    adopt(bench, rules, AFTER)
    undo(bench.reviewer)
    assert bench.in_force() == WAS
    adopt(bench, rules)
    assert bench.in_force() == NOW


def test_a_change_upon_an_unreviewed_change_replaces_both(bench, rules):
    propose(bench, rules, BEFORE.replace("tabs", "two spaces"))
    adopt(bench, rules, BEFORE.replace("tabs", "three spaces"))
    assert {each for each in bench.in_force() if "Indent" in each} == {"Style: Indent with three spaces"}
    assert inbox(bench.workspace) == []


def test_going_back_on_an_unreviewed_change_retires_only_that_change(bench, rules):
    propose(bench, rules, BEFORE.replace("tabs", "two spaces"))
    adopt(bench, rules, BEFORE)
    assert (bench.in_force(), inbox(bench.workspace)) == (WAS, [])


def test_an_unchanged_file_does_not_undo_what_a_person_rewrote(bench, rules):
    writing.edit(bench.reviewer, [id_of(bench, "tabs")], {"content": "Indent as the formatter does"})
    assert adopt(bench, rules).batch is None


def test_a_file_cannot_retire_what_it_only_repeated(bench, rules, tmp_path):
    adopt(bench, tmp_path / "garden/CLAUDE.md", BEFORE)
    assert adopt(bench, tmp_path / "garden/CLAUDE.md", "Be brief.").retirements == 0


def test_emptying_a_file_proposes_to_retire_all_that_it_said(bench, rules):
    assert propose(bench, rules, "").retirements == 3


def test_a_decision_record_that_is_deprecated_later_is_retired(bench, tmp_path):
    record = "# 1. Cron\n## Status\n{}\n## Decision\nWe use cron.\n"
    adopt(bench, tmp_path / "0001-cron.md", record.format("Accepted"))
    assert propose(bench, tmp_path / "0001-cron.md", record.format("Deprecated")).retirements == 1
    assert propose(bench, tmp_path / "0001-cron.md").batch is None
    adopt(bench, tmp_path / "0001-cron.md")
    assert (bench.in_force(), inbox(bench.workspace)) == (set(), [])


def test_a_changed_value_supersedes_though_only_its_label_is_left(bench, tmp_path):
    adopt(bench, tmp_path / "CLAUDE.md", "- Port: 8080\n- Use uv\n")
    report = propose(bench, tmp_path / "CLAUDE.md", "- Port: 8443\n- Use uv\n")
    assert (report.added, report.superseding, report.retirements) == (1, 1, 0)


def test_lines_that_share_only_a_heading_above_theirs_are_not_one_rewritten(bench, tmp_path):
    adopt(bench, tmp_path / "CLAUDE.md", "## Build and test\n### Python\n- Use type hints\n")
    report = propose(bench, tmp_path / "CLAUDE.md", "## Build and test\n\n### Git\n- Squash commits\n")
    assert (report.added, report.superseding, report.retirements) == (1, 0, 1)
