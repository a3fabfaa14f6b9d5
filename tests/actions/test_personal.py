import pytest

from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.review.grant import set_grant
from muniment.app.actions.serving.agent_api import packet_for, propose_for
from muniment.app.actions.serving.explain import explain
from muniment.app.actions.serving.grants import Caller
from muniment.models.errors import NotFound, Refused
from muniment.models.memories.claim import Draft
from muniment.models.packets.packet import PacketRequest
from muniment.models.packets.returns import Return

CODEX = Caller(agent="codex")


def served(bench, caller, scope):
    asked = PacketRequest.parse({"purpose": "bees", "recipient": caller.agent, "scope": scope, "boundary": "private"})
    return packet_for(bench.workspace, caller, asked).packet.text


def test_an_agent_that_may_read_everywhere_is_not_served_the_personal_project(bench):
    memory = bench.confirm("Keeps bees.", agent="chat", scope="personal", boundary="private")
    set_grant(bench.reviewer, "codex", {"boundary": "private"})
    assert "Keeps bees" not in served(bench, CODEX, "")
    with pytest.raises(Refused, match="personal project"):
        served(bench, CODEX, "Personal/health")
    with pytest.raises(NotFound):
        explain(bench.workspace, CODEX, memory)
    guess = Draft.parse({"content": "Keeps bees.", "scope": "personal"})
    assert propose_for(bench.workspace, CODEX, guess).state == "proposed"


def test_an_assistant_whose_grant_names_the_personal_project_is_served_it(bench):
    bench.confirm("Keeps bees.", scope="personal", boundary="private")
    set_grant(bench.reviewer, "chat", {"boundary": "private", "scopes": ["personal"]})
    assert "Keeps bees" in served(bench, Caller(agent="chat"), "")


def test_a_chats_return_to_a_personal_packet_stays_personal_and_private(bench):
    packet = bench.packet(recipient="chat", scope="personal", boundary="private")
    returned = Return.parse({"packet_id": packet.id, "claims": [{"content": "Sells honey."}]})
    (receipt,) = submit_return(bench.workspace, returned)
    assert (bench.show(receipt.id).scope, bench.show(receipt.id).boundary) == ("personal", "private")
