from muniment.app.actions.intake.links import LinkRequest
from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.packets.loops import loop, loops
from muniment.app.actions.review import dispositions, links
from muniment.app.actions.review.undo import undo
from muniment.models.instants import MINUTE, iso
from muniment.models.packets.returns import Return


def returned(bench, packet, *claims, **fields):
    given = Return.parse({"packet_id": packet.id, "claims": list(claims), **fields})
    return [receipt.id for receipt in submit_return(bench.workspace, given)]


def stage(bench, packet):
    return loop(bench.workspace, packet.id).stage


def test_a_loop_closes_only_once_every_claim_is_decided_and_a_later_packet_inherits_that(bench):
    first = bench.packet(scope="shop")
    assert stage(bench, first) == "served"
    kept, dropped = returned(bench, first, "Keep this.", "Drop this.")
    dispositions.promote(bench.reviewer, [kept])
    dispositions.defer(bench.reviewer, [dropped])
    bench.packet("too early", scope="shop")
    assert (stage(bench, first), loop(bench.workspace, first.id).awaiting) == ("returned", (dropped,))
    dispositions.reject(bench.reviewer, [dropped])
    assert stage(bench, first) == "dispositioned"
    later = bench.packet(scope="shop/api", recipient="gemini")
    assert [(each.closed, each.closed_by) for each in loops(bench.workspace)] == [(False, None)] * 2 + [
        (True, later.id)
    ]
    undo(bench.reviewer)
    assert stage(bench, first) == "returned"


def test_a_packet_that_could_not_have_carried_the_result_closes_nothing(bench):
    first = bench.packet(scope="shop")
    before = iso(bench.now)
    bench.wait(MINUTE)
    dispositions.promote(bench.reviewer, returned(bench, first, "Learned."))
    for request in (
        {"scope": "billing"},
        {"scope": ""},
        {"boundary": "public"},
        {"as_of": before},
        {"parent": first.id},
    ):
        bench.packet(**{"scope": "shop", **request})
        assert stage(bench, first) == "dispositioned", request


def test_an_edge_between_memories_in_force_holds_the_loop_open_until_it_is_decided(bench):
    one, other = bench.confirm("One."), bench.confirm("Other.")
    first = bench.packet()
    returned(bench, first, edges=[{"from": one, "type": "contradicts", "to": other}])
    bench.packet("later")
    assert stage(bench, first) == "returned"
    links.confirm_link(bench.reviewer, LinkRequest(source=one, relation="contradicts", target=other))
    bench.packet("later still")
    assert stage(bench, first) == "closed"
