"""While a long write holds the lock, agents are served and their proposals are saved."""

from contextlib import closing, contextmanager

import pytest

from muniment.app.actions import workspace as workspace_module
from muniment.app.actions.intake.amending import withdraw
from muniment.app.actions.intake.propose import as_agent, submit
from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.library import records
from muniment.app.actions.packets.loops import open_loops
from muniment.app.actions.packets.verify import replay
from muniment.app.actions.safety.audit import audit
from muniment.app.actions.serving.grants import Caller
from muniment.app.actions.workspace import Workspace
from muniment.models.memories.claim import Draft
from muniment.models.packets.returns import Return


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(workspace_module, "_PROMPTLY", 0)


@contextmanager
def long_write():
    with closing(Workspace.open()) as other, other.writing() as change:
        submit(change, Draft(content="From the long write"), as_agent("importer"))
        yield


def proposed(workspace):
    return {each.content: each.id for each in records.list_records(workspace, records.Listing(state="proposed"))}


def test_a_proposal_keeps_its_id_and_is_folded_and_retried_as_at_any_other_time(bench):
    before = bench.propose("From before")
    with long_write():
        first = bench.receipt("A telling phrase", request_id="one")
        assert bench.receipt("A telling phrase", request_id="one") == first
        assert (bench.receipt("A telling phrase").state, bench.propose("From before")) == ("already_pending", before)
        linked = bench.propose("It builds on that", depends_on=first.id)
        assert not any(b"telling" in each.read_bytes() for each in bench.workspace.home.path.glob("postponed/*"))
    found = proposed(bench.workspace)
    assert (len(found), found["A telling phrase"], found["It builds on that"]) == (4, first.id, linked)
    assert audit(bench.workspace).ok
    assert not list(bench.workspace.home.path.glob("postponed/*.write"))


def test_a_packet_is_served_and_returned_against_and_later_replays(bench):
    bench.confirm("Never deploy on Friday", must_keep=True)
    with long_write():
        packet = bench.packet()
        submit_return(bench.workspace, Return.parse({"packet_id": packet.id, "claims": ["Learned"]}))
    assert "Friday" in packet.text
    assert [each.packet_id for each in open_loops(bench.workspace)] == [packet.id]
    assert replay(bench.workspace, packet.id).result == "identical"


def test_a_long_write_that_fails_is_undone_alone(bench):
    def fail():
        with long_write():
            bench.propose("Meanwhile")
            raise KeyboardInterrupt

    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            fail()
    with Workspace.open() as reopened:
        assert (proposed(reopened).keys(), audit(reopened).ok) == ({"Meanwhile"}, True)


def test_a_file_that_outlives_being_taken_in_adds_nothing_again(bench):
    with long_write():
        memory = bench.propose("Meanwhile")
        (file,) = bench.workspace.home.path.glob("postponed/*.write")
        kept = file.read_bytes()
    file.write_bytes(kept)
    with long_write():
        bench.propose("Later")
    assert (len(proposed(bench.workspace)), bench.show(memory).repeats, audit(bench.workspace).ok) == (3, 0, True)


def test_a_postponed_proposal_can_be_withdrawn_before_it_is_taken_in(bench):
    with long_write():
        with bench.workspace.writing_promptly() as change:
            memory = submit(change, Draft(content="Said in haste"), as_agent("codex")).id
        assert withdraw(bench.workspace, Caller(agent="codex"), "Said in haste").id == memory
    assert bench.show(memory).standing == "withdrawn"
