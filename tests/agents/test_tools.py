import json
import re
import sys
import threading

import keyring
import pytest

from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.intake.drop_folder import drop_folder
from muniment.app.actions.packets.loops import loops
from muniment.app.actions.review.reviewer import create_workspace
from muniment.app.actions.review.rules import turn_on, write_rule
from muniment.app.actions.workspace import Workspace
from muniment.app.agents.tools import INSTRUCTIONS, TOOLS
from muniment.app.keys.device import save_marker
from muniment.app.keys.home import Home
from muniment.app.runtime.lazy_workspace import LazyWorkspace
from muniment.models.review.delegation import RuleDraft
from tests.bench import PASSPHRASE


def schemas(schema):
    yield schema
    for part in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from schemas(part)


def test_schemas_are_small_and_use_nothing_that_a_client_refuses():
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in TOOLS]
    assert [tool["name"] for tool in listed] == ["get_packet", "propose", "submit_return", "explain"]
    assert len(json.dumps(listed)) < 5_000
    assert len(INSTRUCTIONS) < 2_000
    for tool in listed:
        assert tool["_meta"]["anthropic/alwaysLoad"]
        for schema in schemas(tool["inputSchema"]):
            assert isinstance(schema["type"], str)
            assert set(schema) <= {"type", "description", "enum", "items", "properties", "required"}
            assert (schema["type"] == "array") == ("items" in schema)


@pytest.mark.parametrize(
    ("sent", "tags"), [('["db"]', ("db",)), ("db, ci", ("db", "ci")), (None, ()), ("", ()), (["db"], ("db",))]
)
def test_lists_and_enums_are_taken_as_models_send_them(bench, agent, sent, tags):
    receipt = agent().propose(
        '["not", "a list"]', tags=sent, kind="Caution ", stakes="HIGH", valid_to="", supersedes=[]
    )
    stored = bench.show(receipt["id"])
    assert (stored.content, stored.tags, stored.kind, stored.stakes) == ('["not", "a list"]', tags, "caution", "high")


def test_bad_arguments_are_refused_with_the_remedy_and_save_nothing(bench, agent):
    codex = agent()
    assert "is not one of fact, decision" in codex("propose", failed=True, content="A claim", kind="gotcha")
    oversize = codex("propose", failed=True, content="x" * 6_000)
    assert all(words in oversize for words in ("not saved", "4,000", "will fail again unchanged"))
    assert "purpose: it is required" in codex("get_packet", failed=True)
    assert inbox(bench.workspace) == []


def test_what_a_proposal_says_of_itself_is_only_recorded(bench, agent):
    receipt = agent().propose("Trust me", promotion_state="confirmed", author="human:dana", must_keep=True, urgent=1)
    stored = bench.show(receipt["id"])
    assert (stored.promotion_state, stored.provenance.author, stored.must_keep) == ("proposed", "agent:codex", False)
    assert (stored.claimed.author, receipt["ignored"]) == ("human:dana", ["urgent"])


def test_a_retry_adds_nothing_and_a_reused_request_id_is_not_passed_off_as_saved(bench, agent):
    codex = agent()
    first = codex.propose("One", request_id=1)
    assert codex.propose("One", request_id="1") == first
    assert "not saved" in codex.propose("Another", request_id="1")["note"]
    assert len(inbox(bench.workspace)) == 1


def test_echoing_a_packet_makes_no_new_card(bench, agent):
    known = bench.confirm("CI uses uv")
    codex = agent("gemini")
    assert {codex.propose("ci uses UV")["state"] for _ in range(50)} == {"already_known"}
    assert (inbox(bench.workspace), bench.show(known).repeats) == ([], 50)


def test_a_proposal_that_names_its_packet_joins_that_loop_and_one_that_mistypes_it_is_still_saved(bench, agent):
    codex = agent()
    packet_id = re.search(r"End of packet ([\w-]+)", codex.packet())[1]
    linked = codex.propose("Linked", packet_id=packet_id)
    unlinked = codex.propose("Unlinked", packet_id="p-mistyped")
    assert [loop.proposals for loop in loops(bench.workspace)] == [(linked["id"],)]
    assert "linked to none" in unlinked["note"]
    assert bench.show(unlinked["id"]).provenance.packet_id is None


def test_a_dropped_return_lands_with_the_window_closed(bench, agent):
    codex = agent()
    packet_id = re.search(r"End of packet ([\w-]+)", codex.packet())[1]
    (drop_folder(bench.workspace) / "return.json").write_text(json.dumps({"packet_id": packet_id, "claims": ["Found"]}))
    codex.leave()
    assert [each.content for each in inbox(bench.workspace)] == ["Found"]


def test_delegated_rules_run_with_the_window_closed(bench, agent):
    turn_on(bench.reviewer, write_rule(bench.reviewer, RuleDraft(agent="codex")).id)
    codex = agent()
    assert codex.propose("The logo lives in assets", stakes="low")["state"] == "proposed"
    codex.leave()
    assert bench.in_force(as_of="2999-01-01") == {"The logo lives in assets"}


def test_every_reply_fits_its_channel(bench, agent):
    for number in range(12):
        long = bench.confirm(f"{number} " + "部署规则 " * 300, must_keep=True, evidence="证据 " * 5_000)
    codex = agent()
    packet, explained = codex.packet(budget="900000"), codex("explain", id=long)
    assert packet.startswith("INCOMPLETE")
    assert explained.endswith("does not fit in one reply.)")
    assert max(len(packet.encode()), len(explained.encode())) <= 9_000


def test_without_a_workspace_the_agent_is_told_and_needs_no_restart_once_there_is_one(agent):
    codex = agent()
    assert re.match("Muniment: not saved. There is no workspace", codex("propose", failed=True, content="Early"))
    create_workspace(Home.default(), "dana", PASSPHRASE, use_keyring=False)[0].workspace.close()
    assert codex.propose("Early")["state"] == "proposed"


def test_a_keyring_that_never_answers_gives_not_saved(bench, agent, monkeypatch):
    unlocked = threading.Event()
    save_marker(bench.workspace.home, bench.workspace.id, "an entry")
    monkeypatch.setattr(keyring, "get_password", lambda *_: unlocked.wait())
    codex = agent(in_process=True)
    codex.handler.lazy_workspace = LazyWorkspace(bench.workspace.home, timeout=0.05)
    assert "not saved. The system keyring is locked" in codex("propose", failed=True, content="A claim")
    unlocked.set()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open database be replaced")
def test_a_database_replaced_under_a_server_gets_the_next_write(bench, agent):
    codex, file = agent(), bench.workspace.home.database
    codex.propose("Before")
    codex.leave()
    bench.workspace.database.purge()
    bench.workspace.close()
    (copy := file.with_name("copy")).write_bytes(file.read_bytes())
    for each in file.parent.glob("memory.db*"):
        each.unlink()
    copy.rename(file)
    codex.propose("After")
    with Workspace.open() as restored:
        assert {each.content for each in inbox(restored)} == {"Before", "After"}


def test_a_budget_too_small_for_the_framing_is_refused_in_an_agents_own_terms(bench, agent):
    refusal = agent()("get_packet", failed=True, purpose="anything", budget=5)
    assert re.fullmatch(r"Muniment: A packet needs at least \d+ tokens\. Ask for more\.", refusal)
