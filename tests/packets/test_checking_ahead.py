from muniment.app.actions.packets.checking_ahead import check_ahead
from muniment.app.actions.review import dispositions
from muniment.models.progress import silent


def test_a_decision_discards_what_was_checked_of_its_own_line_and_nothing_else(bench):
    first, other = bench.confirm("Deploy on Mondays."), bench.confirm("Indent with tabs.")
    cache = bench.workspace.corpus_cache
    bench.packet()
    check_ahead(bench.workspace, silent)
    assert cache.unchecked() == []
    second = bench.confirm("Deploy on Tuesdays.", supersedes=first)
    with bench.workspace.reading() as view:
        cache.reader(view)
    assert cache.unchecked() == [first]
    assert {each.id for each in bench.packet().items} == {second, other}
    dispositions.retract(bench.reviewer, [second])
    assert {each.id for each in bench.packet().items} == {other}
