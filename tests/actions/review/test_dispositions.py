import pytest

from muniment.app.actions.review import dispositions as decide
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.undo import undo
from muniment.app.actions.review.writing import edit, remember
from muniment.app.actions.serving.explain import explain
from muniment.app.actions.serving.grants import Caller
from muniment.models.errors import BadInput, NotFound, Refused
from muniment.models.instants import DAY
from muniment.models.memories.claim import Draft


def test_an_ancestor_holds_until_its_successor_does_and_as_of_shows_what_was_believed(bench):
    old = bench.confirm("Port 8443.", valid_from="2020-01-01")
    before = bench.now
    bench.wait(DAY)
    bench.confirm("Port 8444.", valid_from="2023-06-01", supersedes=old)
    assert bench.in_force() == bench.in_force(valid_at="2023-06-01") == {"Port 8444."}
    assert bench.in_force(valid_at="2023-05-31") == bench.in_force(as_of=before) == {"Port 8443."}
    assert bench.in_force(valid_at="2019-12-31") == set()


def test_a_bare_end_date_includes_that_whole_day(bench):
    bench.confirm("Freeze.", valid_from="2020-01-01", valid_to="2020-01-02")
    assert bench.in_force(valid_at="2020-01-02T23:59:59Z") == {"Freeze."}
    assert bench.in_force(valid_at="2020-01-03T00:00:00Z") == set()


def test_retiring_keeps_the_past_and_retracting_removes_it_and_revives_no_ancestor(bench):
    retired = bench.confirm("Was true.", valid_from="2020-01-01")
    old = bench.confirm("Ancestor.", valid_from="2020-01-01")
    false = bench.confirm("Never true.", valid_from="2021-01-01", supersedes=old)
    decide.retire(bench.reviewer, [retired])
    decide.retract(bench.reviewer, [false])
    assert bench.in_force() == set()
    assert bench.in_force(valid_at="2022-01-01") == {"Was true."}
    assert (bench.show(retired).promotion_state, bench.show(false).promotion_state) == ("superseded", "rejected")


def test_a_stale_proposal_is_flagged_and_a_bulk_promotion_reports_it(bench):
    old = bench.confirm("Runner A.")
    first, second = bench.propose("Runner B.", supersedes=old), bench.propose("Runner C.", supersedes=old)
    outcome = decide.promote(bench.reviewer, [first, second])
    assert (outcome.changed, [each.where for each in outcome.skipped]) == ((first,), [second])
    assert "target_changed" in bench.show(second).flags
    decide.supersede(bench.reviewer, first, second)
    assert bench.in_force() == {"Runner C."}


def test_superseding_with_a_stale_proposals_own_target_names_the_new_head(bench):
    old = bench.confirm("Runner A.")
    head = bench.confirm("Runner B.", supersedes=old)
    with pytest.raises(Refused, match=head):
        decide.supersede(bench.reviewer, old, bench.propose("Runner C."))


@pytest.mark.parametrize("contradict", [True, False])
def test_keeping_both_overrides_the_proposed_supersession(bench, contradict):
    old = bench.confirm("Tabs.")
    new = bench.propose("Spaces.", supersedes=old)
    decide.keep_both(bench.reviewer, new, old, contradict=contradict)
    assert bench.in_force() == {"Tabs.", "Spaces."}
    assert (bench.show(old).epistemic_status == "contested") is contradict


@pytest.mark.parametrize("verb", [decide.promote, decide.reject, decide.escalate, decide.defer])
def test_repeating_a_disposition_changes_nothing_and_undo_withdraws_it(bench, verb):
    memory = bench.propose("A claim.")
    verb(bench.reviewer, [memory], reason="because")
    heads = bench.workspace.heads()
    assert verb(bench.reviewer, [memory]).unchanged == (memory,)
    assert bench.workspace.heads() == heads
    undo(bench.reviewer)
    assert bench.show(memory).standing == "pending"


def test_repeating_a_supersession_or_a_promotion_since_superseded_changes_nothing(bench):
    old, new = bench.confirm("Old."), bench.propose("New.")
    decide.supersede(bench.reviewer, old, new)
    assert decide.supersede(bench.reviewer, old, new).decision is None
    with pytest.raises(Refused, match="superseded"):
        decide.promote(bench.reviewer, [old])


def test_undo_walks_back_through_ones_own_decisions(bench):
    old = bench.confirm("Old.")
    bench.confirm("New.", supersedes=old)
    undo(bench.reviewer)
    assert bench.in_force() == {"Old."}
    undo(bench.reviewer)
    assert bench.in_force() == set()
    with pytest.raises(NotFound):
        undo(bench.reviewer)


def test_a_merged_duplicate_counts_as_superseded(bench):
    kept, duplicate = bench.confirm("Logs are JSON."), bench.propose("We log in JSON.")
    decide.merge(bench.reviewer, duplicate, kept)
    assert (bench.show(duplicate).promotion_state, bench.show(duplicate).standing) == ("superseded", "merged")


def test_must_keep_is_preselected_by_stakes_and_kind(bench):
    cases = {("fact", "high"): True, ("fact", "medium"): False, ("caution", "medium"): True, ("caution", "low"): False}
    for (kind, stakes), kept in cases.items():
        assert bench.show(bench.confirm(f"{kind} {stakes}", kind=kind, stakes=stakes)).must_keep is kept


def test_operational_truth_gets_a_review_date_unless_a_condition_was_typed(bench):
    assert bench.show(bench.confirm("A.", kind="decision", stakes="high")).review_by == bench.now + 90 * DAY
    assert bench.show(bench.confirm("B.", kind="decision", reopen_conditions="If prices change.")).review_by is None


def test_an_edit_is_a_new_version_by_the_editor_and_undo_restores_the_proposal(bench):
    original = bench.propose("Teh port.", short_form="Teh")
    (edited,) = edit(bench.reviewer, [original], {"content": "The port."}).changed
    shown = bench.show(bench.show(original).object_id)
    assert (shown.id, shown.version, shown.provenance.author, shown.short_form) == (edited, "v2", "human:dana", "")
    assert bench.show(f"{shown.object_id}@v1").content == "Teh port."
    undo(bench.reviewer)
    assert (bench.show(original).standing, bench.show(edited).standing) == ("pending", "withdrawn")


def test_narrowing_a_boundary_holds_for_the_past_too_and_keeps_links(bench):
    secret = bench.confirm("Salaries.", valid_from="2020-01-01")
    dependent = bench.confirm("Budget.", depends_on=secret, must_keep=True, valid_from="2020-01-01")
    edit(bench.reviewer, [secret], {"boundary": "confidential"})
    for packet in (bench.packet(), bench.packet(valid_at="2021-01-01")):
        assert [item.id for item in packet.items] == [dependent]
        assert "depends on something withheld" in packet.text


def test_a_bad_edit_changes_nothing(bench):
    memory = bench.confirm("Fine.", valid_from="2020-01-01")
    heads = bench.workspace.heads()
    for changes in ({"content": "x" * 4001}, {"valid_to": "2019-01-01"}):
        with pytest.raises(BadInput):
            edit(bench.reviewer, [memory], changes)
    assert bench.workspace.heads() == heads


def test_a_new_memory_takes_one_step_and_one_undo(bench):
    remember(bench.reviewer, Draft(content="Mine."))
    assert bench.in_force() == {"Mine."}
    undo(bench.reviewer)
    assert bench.in_force() == bench.in_force(state="proposed") == set()


def test_an_erased_successor_revives_no_ancestor_and_cannot_be_undone(bench):
    new = bench.confirm("Secret.", supersedes=bench.confirm("Old."))
    erase(bench.reviewer, new)
    assert bench.in_force() == set()
    assert (bench.show(new).standing, bench.show(new).content) == ("erased", "")
    with pytest.raises(Refused, match="cannot be undone"):
        undo(bench.reviewer)


def test_a_clock_that_jumps_back_hides_no_decision(bench):
    old = bench.confirm("Old.")
    bench.wait(-400 * DAY)
    bench.confirm("New.", supersedes=old)
    assert bench.in_force() == {"New."}


def test_undo_does_not_take_a_version_from_the_middle_of_its_line(bench):
    second = bench.propose("Two.", supersedes=bench.confirm("One."))
    decision = decide.promote(bench.reviewer, [second]).decision
    bench.confirm("Three.", supersedes=second)
    with pytest.raises(Refused, match="later decision"):
        undo(bench.reviewer, decision)
    assert bench.in_force() == {"Three."}


def test_raising_a_boundary_withholds_the_same_words_in_the_earlier_version(bench):
    memory = bench.confirm("Was internal.")
    assert "Was internal." in explain(bench.workspace, Caller(agent="cursor"), memory)
    edit(bench.reviewer, [memory], {"boundary": "confidential"})
    with pytest.raises(NotFound):
        explain(bench.workspace, Caller(agent="cursor"), memory)


def test_what_had_ended_before_its_promotion_and_names_no_start_holds_until_its_end(bench):
    ended = bench.confirm("The old office is in use", valid_to="2020-03-01")
    assert bench.in_force(valid_at="2020-02-01") == {"The old office is in use"}
    assert bench.in_force(valid_at="2020-03-02") == bench.in_force() == set()
    assert bench.show(ended).valid_time.start is None


def test_a_successor_that_had_already_ended_does_not_hold_beside_its_ancestor(bench):
    old = bench.confirm("The office is on floor 1", valid_from="2019-01-01")
    bench.confirm("The office is on floor 2", valid_to="2020-03-01", supersedes=old)
    assert bench.in_force(valid_at="2020-02-01") == {"The office is on floor 1"}


def test_a_proposal_cannot_be_deferred_to_the_past(bench):
    with pytest.raises(BadInput, match="already passed"):
        decide.defer(bench.reviewer, [bench.propose("Later")], until=bench.now - 1)


def test_editing_a_proposal_whose_target_changed_supersedes_nothing_unseen(bench):
    old = bench.confirm("Port 8443.")
    first, second = (bench.propose(f"Port {port}.", supersedes=old) for port in (9443, 7443))
    decide.promote(bench.reviewer, [first])
    with pytest.raises(Refused, match=f"replaced by {first}"):
        edit(bench.reviewer, [second], {"content": "Port 7444."})
    assert bench.in_force() == {"Port 9443."}
