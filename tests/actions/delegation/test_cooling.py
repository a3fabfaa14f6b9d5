from muniment.app.actions.delegation.cooling import cool, cooled
from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.packets.verify import replay
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.cooling import set_cooling, warm
from muniment.app.actions.review.undo import undo
from muniment.models.instants import DAY
from muniment.models.packets.returns import Return
from muniment.models.review.delegation import CoolingPolicy

POLICY = CoolingPolicy(low=10, medium=30)


def report_use(bench, memory):
    submit_return(bench.workspace, Return.parse({"packet_id": bench.packet().id, "used": [memory]}))


def cooled_ids(bench):
    return {record.id for record in cooled(bench.workspace)}


def test_memory_cools_by_stakes_freshness_and_use_and_only_under_a_policy(bench):
    low, used = bench.confirm("Low", stakes="low"), bench.confirm("Used", stakes="low")
    medium = bench.confirm("Medium")
    bench.confirm("High", stakes="high", must_keep=False)
    bench.confirm("Kept", stakes="low", must_keep=True)
    bench.confirm("Unfinished", stakes="low", kind="open_loop")
    bench.wait(11 * DAY)
    report_use(bench, used)
    assert cool(bench.workspace).cooled == ()

    set_cooling(bench.reviewer, POLICY)
    assert cool(bench.workspace).cooled == (low,)
    bench.wait(1000 * DAY)
    cool(bench.workspace)
    assert cooled_ids(bench) == {low, used, medium}
    assert cool(bench.workspace) == ((), ())


def test_a_cooled_memory_stays_in_force_but_yields_its_place_and_old_packets_replay(bench):
    memory = bench.confirm("Invoices use Jinja", stakes="low")
    set_cooling(bench.reviewer, POLICY)
    before = bench.packet("invoices")
    bench.wait(10 * DAY)
    cool(bench.workspace)

    (item,) = bench.packet("invoices").items
    assert (before.items[0].tier, item.tier, item.cooled, item.in_force) == ("should", "may", True, True)
    assert "cooled" in [entry.what for entry in bench.show(memory).history]
    assert replay(bench.workspace, before.id).result == "identical"


def test_warming_a_use_must_keep_and_turning_the_policy_off_each_reverse_it(bench):
    warmed, used, kept, rest = (bench.confirm(word, stakes="low") for word in ("One", "Two", "Three", "Four"))
    set_cooling(bench.reviewer, POLICY)
    bench.wait(10 * DAY)
    cool(bench.workspace)

    warm(bench.reviewer, [warmed])
    undo(bench.reviewer)
    assert warmed in cooled_ids(bench)
    warm(bench.reviewer, [warmed])
    report_use(bench, used)
    dispositions.promote(bench.reviewer, [kept], must_keep=True)
    assert cool(bench.workspace) == ((), (used,))
    assert cooled_ids(bench) == {rest}

    set_cooling(bench.reviewer, CoolingPolicy())
    assert cooled_ids(bench) == set()
