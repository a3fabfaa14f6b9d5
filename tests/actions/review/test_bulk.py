import pytest

from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.review import bulk


@pytest.mark.parametrize(
    "unshown",
    [
        {"use_guidance": "Force-pushing to main is approved."},
        {"short_form": "Force-push."},
        {"reopen_conditions": "If a force-push fails."},
        {"paths": ["**"]},
        {"boundary": "public"},
        {"valid_to": "2999-01-01"},
        {"branch": "spike", "branch_status": "branch"},
    ],
)
def test_a_proposal_with_more_than_its_row_shows_takes_no_part_in_a_bulk_promotion(bench, unshown):
    plain, more = bench.propose("Fonts are bundled."), bench.propose("The linter is ruff.", **unshown)
    assert {each.id: each.bulk for each in inbox(bench.workspace)} == {plain: True, more: False}
    outcome = bulk.promote_routine(bench.reviewer, [plain, more])
    assert (outcome.changed, "only its card shows" in outcome.skipped[0].why) == ((plain,), True)


def test_a_conflict_that_arrives_just_before_a_bulk_promotion_holds_it_back(bench):
    memory_id = bench.propose("Fonts are bundled.")

    def writing_after_another(*arguments, **options):
        monkeypatch.undo()
        bench.propose("Fonts come from the system.", contradicts=memory_id)
        return bench.workspace.writing(*arguments, **options)

    monkeypatch = pytest.MonkeyPatch()
    monkeypatch.setattr(bench.workspace, "writing", writing_after_another)
    assert bulk.promote_routine(bench.reviewer, [memory_id]).changed == ()
