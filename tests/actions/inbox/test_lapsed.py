from muniment.app.actions.analysis import analyse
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


def test_a_page_of_the_inbox_does_not_wait_for_a_long_backlog_and_says_so(cli, monkeypatch):
    monkeypatch.setattr(analyse, "_BY_WORDS", 5)
    for number in range(35):
        cli("propose", f"Job {number} writes to bucket b{number}")
    assert "30 older proposals have not been compared" in cli("inbox", "--limit", "2").err
    assert len(cli.json("inbox")) == 35
    assert cli("inbox", "--limit", "2").err == ""
