import pytest

from muniment.app.actions.packets.verify import replay
from muniment.app.actions.review import dispositions
from muniment.models.errors import NotFound, Refused
from muniment.models.instants import DAY, HOUR


def item_lines(packet):
    return {line for line in packet.text.splitlines() if line.startswith("[")}


def test_each_claim_keeps_its_author_and_status_at_any_depth(bench):
    tabs = bench.confirm("Indent with tabs.", kind="decision", agent="gemini", scope="shop")
    bench.confirm("Indent with spaces.", kind="decision", contradicts=tabs, scope="shop")
    bench.confirm("The cache may be the cause.", kind="hypothesis", agent="claude")
    dispositions.reject(bench.reviewer, [bench.propose("Use MongoDB.")], ruled_out=True)
    packet = root = bench.packet(scope="shop")
    for depth in range(1, 7):
        parent, packet = packet, bench.packet(f"step {depth}", parent=packet.id[:10], recipient=f"worker-{depth}")
        assert f"narrowed from {parent.id}" in packet.text
        assert packet.manifest.descent.depth == depth
        assert item_lines(packet) == item_lines(root)
    assert len(item_lines(packet)) == 4
    assert replay(bench.workspace, packet.id).result == "identical"


def test_a_child_can_widen_nothing(bench):
    for n in range(30):
        bench.confirm(f"Background note {n} about the shop.", scope="shop")
    bench.confirm("A confidential matter.", boundary="confidential")
    bench.confirm("A narrower matter.", scope="shop/api")
    parent = bench.packet(scope="shop", budget=300, lifetime=HOUR, return_contract={"trace_required": True})
    child = bench.packet("matter", parent=parent.id, scope="shop/api", boundary="private", budget=9_000)
    request = child.manifest.request
    assert item_lines(child) == item_lines(parent)
    assert (request.boundary, request.lifetime, request.return_contract.trace_required) == ("internal", HOUR, True)
    assert [each.count for each in child.exclusions if each.reason == "beyond_parent"] == [31 - len(parent.items)]


def test_a_child_with_a_lower_boundary_learns_not_even_the_ids_of_the_rest(bench):
    secret = bench.confirm("A confidential matter.", boundary="confidential")
    child = bench.packet(parent=bench.packet(boundary="confidential").id, skip=[secret])
    assert secret not in child.model_dump_json()


def test_a_child_drops_what_was_superseded_since_and_says_that_it_is_incomplete(bench):
    old = bench.confirm("Builds run on runner A.", kind="decision")
    parent = bench.packet()
    bench.confirm("Builds moved to runner B.", kind="decision", supersedes=old)
    child = bench.packet(parent=parent.id)
    assert (child.items, child.complete) == ((), False)
    assert child.text.startswith("INCOMPLETE")
    assert "1 of them must-keep; ask without a parent" in child.text


def test_an_unknown_foreign_or_expired_parent_is_refused(bench):
    parent = bench.packet(scope="shop")
    for request in ({"parent": "p-0123456789abcdef"}, {"parent": parent.id, "scope": "billing"}):
        with pytest.raises(NotFound, match="No packet within reach"):
            bench.packet(**request)
    bench.wait(DAY)
    with pytest.raises(Refused, match="expired"):
        bench.packet(parent=parent.id)


def test_what_the_recipient_holds_is_counted_and_not_resent_unless_it_is_in_a_conflict(bench):
    needed = bench.confirm("The replica lags by a minute.")
    held = bench.confirm("Read from the primary.", kind="decision", depends_on=needed)
    tabs = bench.confirm("Indent with tabs.")
    spaces = bench.confirm("Indent with spaces.", contradicts=tabs)
    packet = bench.packet(skip=[held, tabs, "m-aaaaaaaaaa"])
    assert {item.id: item.tier for item in packet.items} == {needed: "must", tabs: "should", spaces: "should"}
    assert [(each.reason, each.count) for each in packet.exclusions] == [("already_held", 1)]
    assert replay(bench.workspace, packet.id).result == "identical"
