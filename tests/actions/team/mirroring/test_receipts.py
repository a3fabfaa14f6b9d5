"""A teammate keeps a packet's receipt without its manifest, and that is enough for all but a replay by id."""

import pytest

from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.packets.exposure import exposure
from muniment.app.actions.packets.loops import loop
from muniment.app.actions.packets.verify import replay
from muniment.app.actions.review import dispositions
from muniment.models.errors import Damaged, NotFound
from muniment.models.packets.returns import Return
from tests.support.team import meet


def test_a_reviewer_learns_which_of_a_servers_packets_carried_a_memory(team):
    dana = team.dana
    wrong = dana.confirm("Deploys need no review")
    cloud = team.add("cloud", "server")
    carried = cloud.packet(recipient="worker")
    cloud.packet(f"A purpose that names {wrong}", boundary="public")
    meet(cloud, dana)
    dispositions.retract(dana.reviewer, [wrong])
    served = exposure(dana.workspace, [wrong]).packets
    assert [(each.packet_id, each.recipient) for each in served] == [(carried.id, "worker")]


def test_one_server_takes_the_return_of_anothers_packet_and_the_loop_closes_once_it_has_the_decision(team):
    dana, one, other = team.dana, team.add("one", "server"), team.add("other", "server")
    first = one.packet()
    meet(one, other)
    (claim,) = submit_return(other.workspace, Return.parse({"packet_id": first.id, "claims": ["Learned."]}))
    meet(other, dana)
    dispositions.promote(dana.reviewer, [claim.id])
    other.packet("before the decision has reached it")
    meet(other, dana)
    assert loop(dana.workspace, first.id).stage == "dispositioned"
    later = other.packet("after")
    meet(other, dana)
    assert loop(dana.workspace, first.id).closed_by == later.id


def test_a_teammates_packet_replays_from_its_file_and_by_id_only_where_it_was_issued(team):
    dana, eli = team.dana, team.add("eli")
    issued = eli.issue()
    meet(eli, dana)
    assert (
        replay(dana.workspace, issued.envelope).result == replay(eli.workspace, issued.packet.id).result == "identical"
    )
    with pytest.raises(NotFound, match="another device"):
        replay(dana.workspace, issued.packet.id)


def test_another_packets_manifest_is_not_replayed_in_its_place(bench):
    one, other = bench.packet("one"), bench.packet("other")
    with bench.workspace.writing() as change:
        change.db.execute("REPLACE INTO manifest SELECT ?, data FROM manifest WHERE packet_id = ?", (one.id, other.id))
    with pytest.raises(Damaged, match="not that packet's"):
        replay(bench.workspace, one.id)


def test_neither_a_receipt_nor_a_proposal_names_a_teammates_chains(team):
    dana, eli = team.dana, team.add("eli")
    eli.confirm("Standup is at ten")
    theirs = eli.workspace.heads().keys() - dana.workspace.heads().keys()
    meet(eli, dana)
    subjects = dana.packet().id, dana.propose("Lunch is at one")
    with dana.workspace.reading() as view:
        stored = b"".join(event.signed + event.body.data for event in view.ledger.about(*subjects))
    assert [chain.encode() in stored for chain in theirs] == [False, False]
