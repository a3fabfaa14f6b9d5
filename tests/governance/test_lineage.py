import pytest

from muniment.app.actions.library.records import Listing, list_records
from muniment.app.actions.packets.verify import replay
from muniment.app.actions.review.dispositions import merge
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.undo import undo
from muniment.app.actions.review.writing import edit
from muniment.app.actions.safety.audit import audit
from tests.support.team import Team, meet


def changed(bench, memory_id, **changes):
    bench.wait(1000)
    return edit(bench.reviewer, [memory_id], changes).changed[0]


def test_a_packet_about_the_past_obeys_a_later_raise_and_both_replay(bench):
    first = bench.confirm("Sam is on laeve.")
    before, then = bench.issue(), bench.now
    changed(bench, changed(bench, first, content="Sam is on leave."), boundary="private")
    after = bench.issue(as_of=then)
    assert (len(before.packet.items), after.packet.items) == (1, ())
    assert [replay(bench.workspace, each.envelope).result for each in (before, after)] == ["identical"] * 2
    assert [each.boundary for each in list_records(bench.workspace, Listing(as_of=then))] == ["private"]
    assert [each.id for each in bench.packet(as_of=then, boundary="private").items] == [first]


def test_erasing_one_version_lowers_nothing_and_by_default_the_lineage_goes(bench):
    first = bench.confirm("Sam is on laeve.")
    packet = bench.packet()
    second = changed(bench, first, content="Sam is on leave.")
    third = changed(bench, second, boundary="private")
    erase(bench.reviewer, third, every_version=False)
    assert (bench.show(first).boundary, bench.show(second).boundary) == ("private", "private")
    erasure = erase(bench.reviewer, second)
    assert erasure.changed == (first, second)
    assert packet.id in {each.where for each in erasure.beyond_reach}


def test_erasing_a_proposal_spares_what_it_meant_to_replace(bench):
    proposal = bench.propose("Deploy whenever.", supersedes=bench.confirm("Never deploy on Fridays."))
    assert erase(bench.reviewer, proposal).changed == (proposal,)


def test_a_merged_duplicate_and_an_undone_edit_follow_a_later_raise(bench):
    kept, duplicate = bench.confirm("Sam is on leave."), bench.confirm("Sam is away.")
    merge(bench.reviewer, duplicate, kept)
    undone = changed(bench, kept, content="Sam is on sick leave.")
    undo(bench.reviewer)
    changed(bench, kept, boundary="private")
    assert {bench.show(each).boundary for each in (kept, duplicate, undone)} == {"private"}
    assert audit(bench.workspace).problems == ()


def test_lowering_a_boundary_is_said_and_opens_only_the_new_version(bench):
    first = bench.confirm("Sam is on sick leave.", boundary="private")
    outcome = edit(bench.reviewer, [first], {"content": "Sam is away.", "boundary": "internal"})
    assert "falls from private to internal" in str(outcome.effects[0])
    assert (bench.show(first).boundary, bench.show(outcome.changed[0]).boundary) == ("private", "internal")


@pytest.fixture
def team(bench, tmp_path):
    with Team(bench, tmp_path) as team:
        yield team


def test_no_earlier_version_reaches_a_teammate_until_the_raise_is_undone(team):
    dana, eli = team.dana, team.add("eli")
    changed(dana, changed(dana, dana.confirm("Sam is on laeve."), content="Sam is on leave."), boundary="private")
    meet(dana, eli)
    assert (b"Sam is" in eli.bodies(), audit(eli.workspace).problems) == (False, ())
    undo(dana.reviewer)
    for _ in range(2):
        meet(dana, eli)
    assert eli.in_force() == {"Sam is on leave."}
