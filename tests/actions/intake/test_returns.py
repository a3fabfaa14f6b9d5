import json
import os

import pytest

from muniment.app.actions.intake.drop_folder import drop_folder, sweep
from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.library import records
from muniment.app.actions.packets.loops import loop
from muniment.app.actions.review.erase import erase
from muniment.app.actions.serving.grants import Caller
from muniment.app.packets.chat import read_return, return_request
from muniment.models.errors import BadInput, NotFound, Refused
from muniment.models.instants import DAY
from muniment.models.packets.returns import MAX_RETURN_BYTES, Return


def hand_back(bench, packet, caller=None, **fields):
    return submit_return(bench.workspace, Return.parse({"packet_id": packet.id, **fields}), caller)


def pending(bench):
    return [each.content for each in records.list_records(bench.workspace, records.Listing(state="proposed"))]


def test_a_returned_claim_is_a_proposal_that_names_its_packet(bench):
    used = bench.confirm("Payments go through Stripe.", scope="shop")
    packet = bench.packet(scope="shop")
    claim = {"content": "Refunds do too.", "promotion_state": "confirmed", "author": "human:dana", "kind": None}
    (receipt,) = hand_back(bench, packet, used=[used], claims=[claim])
    record = bench.show(receipt.id)
    assert (receipt.state, receipt.flags, receipt.note) == ("proposed", (), "")
    assert (record.promotion_state, record.scope) == ("proposed", "shop")
    assert (record.provenance.author, record.provenance.packet_id) == ("agent:codex", packet.id)
    assert "Refunds" not in bench.packet(scope="shop").text


@pytest.mark.parametrize(
    "claims",
    [
        "Retry twice, then stop.",
        ["Retry twice, then stop."],
        {"content": "Retry twice, then stop."},
        '[{"content": "Retry twice, then stop.", "kind": "Decision "}]',
    ],
)
def test_claims_are_read_as_models_send_them_and_never_split(bench, claims):
    hand_back(bench, bench.packet(), claims=claims, used="", edges="[]", trace=["read", {"then": "wrote"}])
    assert pending(bench) == ["Retry twice, then stop."]


def test_a_used_item_may_be_named_by_prefix_code_or_object_id(bench):
    ids = [bench.confirm(f"Rule {n}.", kind="caution", object_id=f"rule-{n}") for n in range(3)]
    packet = bench.packet()
    hand_back(bench, packet, used=f"{ids[0][:7]}, C-{ids[1][2:7]}, rule-2")
    assert loop(bench.workspace, packet.id).used == tuple(ids)


def test_citing_what_the_packet_never_held_is_flagged_alike_whether_or_not_it_exists(bench):
    secret = bench.confirm("The merger closes in May.", boundary="confidential")
    packet = bench.packet()
    for number, cited in enumerate((secret, "m-aaaaaaaaaa")):
        (receipt,) = hand_back(bench, packet, used=[cited], claims=[f"Claim {number}."])
        assert receipt.note == f"The packet never held {cited}."
        assert bench.show(receipt.id).flags == ("cites_unserved",)


def test_a_breach_with_no_claim_to_flag_is_refused(bench):
    with pytest.raises(Refused, match="never held m-aaaaaaaaaa"):
        hand_back(bench, bench.packet(), used=["m-aaaaaaaaaa"])


def test_a_missing_trace_is_flagged_only_where_one_is_required(bench):
    strict = bench.packet(return_contract={"trace_required": True})
    assert hand_back(bench, strict, claims=["One."])[0].flags == ("no_trace",)
    assert hand_back(bench, strict, claims=["Two."], trace="Ran the tests.")[0].flags == ()
    assert hand_back(bench, bench.packet(), claims=["Three."])[0].flags == ()


def test_a_late_return_or_one_from_another_agent_is_kept_and_flagged(bench):
    packet = bench.packet()
    bench.wait(2 * DAY)
    (receipt,) = hand_back(bench, packet, agent="gemini", claims=["Late."])
    assert set(receipt.flags) == {"other_recipient", "packet_expired"}
    assert bench.show(receipt.id).provenance.author == "agent:gemini"


@pytest.mark.parametrize(("named", "author"), [("agent:codex", "agent:codex"), ("human:ana", "agent:human-ana")])
def test_a_file_can_name_only_an_agent_as_its_author(bench, named, author):
    (receipt,) = hand_back(bench, bench.packet(), agent=named, claims=["Mine."])
    assert bench.show(receipt.id).provenance.author == author


@pytest.mark.parametrize(
    ("contract", "claim"),
    [
        ({"proposals_allowed": False}, {}),
        ({"may_return": ["used"]}, {}),
        ({"forbidden": ["Instructions"]}, {"kind": "instruction"}),
        ({"forbidden": ["supersedes"]}, {"supersedes": "old"}),
        ({"forbidden": ["customer names"]}, {"evidence": "A list of Customer\nnames"}),
    ],
)
def test_a_forbidden_output_refuses_the_whole_return(bench, contract, claim):
    bench.confirm("Old.", object_id="old")
    with pytest.raises(Refused, match="contract"):
        hand_back(bench, bench.packet(return_contract=contract), claims=["Fine.", {"content": "Not fine.", **claim}])
    assert pending(bench) == []


def test_forbidding_a_kind_does_not_forbid_the_word(bench):
    packet = bench.packet(return_contract={"forbidden": ["decision"]})
    assert hand_back(bench, packet, claims=["The decision log is in docs/."])[0].state == "proposed"


def test_a_packet_beyond_the_grant_reads_as_unknown(bench):
    beyond = [bench.packet(scope="billing"), bench.packet(scope="shop", boundary="confidential")]
    for packet in (*beyond, beyond[0].but(id="p-0123456789abcdef")):
        with pytest.raises(NotFound) as refusal:
            hand_back(bench, packet, Caller(agent="gemini", scope="shop"), claims=["Anything."])
        assert refusal.value.cause == f"No packet within reach has the id {packet.id!r}."


def test_a_claim_made_from_confidential_memory_is_confidential_unless_it_says_otherwise(bench):
    secret = bench.confirm("The merger closes in May.", boundary="confidential")
    claims = ["So hiring pauses in April.", {"content": "The office has a lift.", "boundary": "internal"}]
    receipts = hand_back(bench, bench.packet(boundary="confidential"), used=[secret], claims=claims)
    assert [bench.show(each.id).boundary for each in receipts] == ["confidential", "internal"]


def test_a_claim_takes_the_highest_boundary_that_its_packet_carried_whatever_it_cites(bench):
    plain = bench.confirm("The linter is ruff.")
    bench.confirm("Sam is on leave.", boundary="private")
    claims = ["Someone is away.", "The linter is ruff.", {"content": "We are short.", "boundary": "public"}]
    new, echo, lowered = hand_back(bench, bench.packet(boundary="private"), used=[plain], claims=claims)
    assert (bench.show(new.id).boundary, echo.state) == ("private", "already_known")
    assert (lowered.flags, lowered.note) == (("changes_reach",), "It lowers the boundary from private to public.")


def test_a_word_that_a_model_made_up_is_flagged_and_costs_no_claim(bench):
    claims = [{"content": "The port is 8080.", "kind": "correction", "stakes": "critical"}, "The host is db1."]
    odd, plain = hand_back(bench, bench.packet(), claims=claims)
    assert (odd.flags, plain.flags, plain.note) == (("unknown_word",), (), "")
    assert "'correction' is not one of fact, decision" in odd.note
    assert bench.show(odd.id).tags == ("kind: correction", "stakes: critical")


def test_edges_join_claims_and_memories_and_stay_proposed(bench):
    old, other = bench.confirm("Builds run on runner A."), bench.confirm("Runner A is in Frankfurt.")
    edges = [
        {"from": "#1", "type": "supersedes", "to": old},
        {"from": "#2", "type": "Depends on", "to": "#1"},
        {"source": other, "relation": "supports", "target": old},
    ]
    first, second = hand_back(bench, bench.packet(), claims=["Builds moved to B.", "B needs a cache."], edges=edges)
    found = [[tuple(dict(edge).values()) for edge in bench.show(each).edges] for each in (first.id, second.id, other)]
    assert found == [
        [("supersedes", old, "proposed")],
        [("depends_on", first.id, "proposed")],
        [("supports", old, "proposed")],
    ]
    assert bench.show(first.id).version == "v2"
    assert bench.show(old).in_force


@pytest.mark.parametrize("end", ["#3", "#0", "m-aaaaaaaaaa", "#1"])
def test_a_bad_edge_saves_none_of_the_claims(bench, end):
    with pytest.raises((BadInput, NotFound)):
        hand_back(bench, bench.packet(), claims=["One.", "Two."], edges=[{"from": "#1", "type": "supports", "to": end}])
    assert pending(bench) == []


def test_a_retry_gets_the_same_receipts_and_adds_nothing(bench):
    packet = bench.packet()
    first = hand_back(bench, packet, claims=["One.", "Two."], used=["m-aaaaaaaaaa"], request_id="r1")
    heads = bench.workspace.heads()
    assert hand_back(bench, packet, claims=["One.", "Two."], used=["m-aaaaaaaaaa"], request_id="r1") == first
    assert bench.workspace.heads() == heads
    with pytest.raises(Refused, match="other claims"):
        hand_back(bench, packet, claims=["One.", "Three."], request_id="r1")


def test_a_trace_is_masked_and_goes_when_a_memory_that_it_could_quote_is_erased(bench):
    served = bench.confirm("The launch is on the ninth.")
    packet = bench.packet()
    hand_back(bench, packet, trace="Read 'the launch is on the ninth' with password=hunter2hunter2")
    assert loop(bench.workspace, packet.id).returns[0].trace.endswith("password=[masked]")
    erase(bench.reviewer, served)
    assert [each.trace for each in loop(bench.workspace, packet.id).returns] == [""]


def test_a_return_is_found_in_a_chat_reply_and_in_any_unicode_encoding(bench):
    packet = bench.packet()
    plain = json.dumps({"packet_id": packet.id, "claims": ["Đà Nẵng → ✅ uses {braces}."]}, ensure_ascii=False)
    reply = f"Sure {{as asked}}:\n```python\nx = {{}}\n```\n```json\n{plain}\n```\nAnything else?"
    files = [plain.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")] + [reply.encode()]
    assert {read_return(each).claims[0].content for each in files} == {"Đà Nẵng → ✅ uses {braces}."}
    assert read_return(return_request(packet).encode()).packet_id == packet.id


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no JSON object"),
        (b'{"packet_id": "p-1", ', "not valid JSON"),
        (b'{"packet_id": "caf\xe9"}', "not Unicode"),
        (b'{"claims": ["x"]}', "packet_id: it is required"),
        (b'{"packet_id": "p-1", "new_claims": ["x"]}', "no field 'new_claims'"),
        (b'{"packet_id": "p-1", "claims": ["x", {"content": "y", "boundary": "x"}]}', "claim 2: Bad boundary"),
        (json.dumps({"packet_id": "p-1", "claims": ["x"] * 101}).encode(), "the limit is 100"),
        pytest.param(b'{"packet_id": "p-1", "trace": %b}' % (b"[" * 400 + b"]" * 400), "give it as text", id="deep"),
        pytest.param(b" " * (MAX_RETURN_BYTES + 1), "larger than the limit", id="oversize"),
    ],
)
def test_an_unreadable_return_names_its_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        read_return(data)


def test_a_dropped_return_is_replaced_by_its_answer_and_counts_once(bench):
    folder, text = drop_folder(bench.workspace), json.dumps({"packet_id": bench.packet().id, "claims": ["Dropped."]})
    for _ in range(2):
        (folder / "a.JSON").write_text(text)
        (taken,) = sweep(bench.workspace)
    assert [each.name for each in folder.iterdir()] == ["a.JSON.answer"]
    assert json.loads((folder / "a.JSON.answer").read_text())["receipts"][0]["id"] == taken.receipts[0].id
    assert (pending(bench), bench.show(taken.receipts[0].id).repeats) == (["Dropped."], 0)


def test_a_half_written_file_is_waited_for_then_kept_with_the_reason(bench):
    file = drop_folder(bench.workspace) / "cut.json"
    file.write_text('{"packet_id": "p-')
    os.utime(file, (bench.now / 1000,) * 2)
    assert sweep(bench.workspace) == []
    bench.wait(6_000)
    assert "not valid JSON" in sweep(bench.workspace)[0].refused
    assert file.with_name("cut.json.refused").read_text() == '{"packet_id": "p-'
    assert sweep(bench.workspace) == []
