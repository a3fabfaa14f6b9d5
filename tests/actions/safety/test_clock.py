import pytest

from muniment.app.actions.review.dispositions import retire
from muniment.app.actions.review.mend import mend
from muniment.app.actions.review.writing import edit
from muniment.app.actions.safety.audit import audit
from muniment.app.actions.safety.clock import clock_warning
from muniment.models.instants import DAY


@pytest.mark.parametrize("days", [25, 365])
def test_a_clock_that_ran_ahead_is_reported_stops_no_backup_and_is_mended_in_one_step(bench, days):
    ended, waiting = bench.confirm("Deploy from the old runner."), bench.propose("Fonts are bundled.")
    bench.wait(days * DAY)
    retire(bench.reviewer, [ended])
    edit(bench.reviewer, [bench.confirm("Logs are JSON.")], {"stakes": "low"})
    bench.confirm("Never deploy on Fridays.", must_keep=True)
    bench.workspace.keep_safe()
    bench.wait((1 - days) * DAY)

    bench.workspace.keep_safe()
    assert len(bench.workspace.backups.files()) == 2
    assert "ahead of this computer's clock" in clock_warning(bench.workspace)
    found = audit(bench.workspace)
    assert (found.ok, found.mendable, ended in found.problems[0]) == (False, True, True)

    mend(bench.reviewer)
    assert (audit(bench.workspace).problems, clock_warning(bench.workspace)) == ((), None)
    assert bench.show(waiting).standing == "pending"
    assert bench.show(bench.propose("A new one.")).transaction_time.recorded_at == bench.now
    for _ in range(2):
        assert {(each.content, each.must_keep) for each in bench.packet().items} == {
            ("Logs are JSON.", False),
            ("Never deploy on Fridays.", True),
        }
        bench.wait(days * DAY)
