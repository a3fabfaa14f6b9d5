from muniment.app.actions.inbox.queues import inbox, inbox_items, inbox_rows, waiting
from muniment.models.instants import DAY


def test_lapsed_routine_proposals_are_read_only_when_they_are_wanted(bench):
    bench.confirm("Indent with tabs")
    quiet, rival = bench.propose("The logo lives in assets"), bench.propose("Indent with spaces")
    caution = bench.propose("The staging database is shared", kind="caution")
    bench.wait(15 * DAY)
    recent = bench.propose("The docs are built nightly")
    assert {row.id for row in inbox_rows(bench.workspace, all_lapsed=False)} == {rival, caution, recent}
    assert [item.queue for item in inbox_items(bench.workspace, [quiet], as_listed=True)] == ["lapsed"]
    everything = [item.id for item in inbox(bench.workspace)]
    assert [[item.id for item in inbox(bench.workspace, limit=n)] for n in (3, 4)] == [everything[:3], everything]
    assert (everything[-1], waiting(bench.workspace).routine) == (quiet, 1)
