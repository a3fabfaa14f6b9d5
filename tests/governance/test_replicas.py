import random
from itertools import groupby

import pytest

from muniment.app.actions.workspace import Workspace
from muniment.app.governance import gate
from muniment.app.governance.authority import ROSTER
from muniment.app.governance.state import fold
from muniment.app.governance.succession import accepted, reachable
from muniment.app.keys.device import DeviceKeys
from muniment.app.keys.home import Home
from muniment.app.ledger.encoding import opaque_scope
from muniment.app.ledger.signatures import Signer
from muniment.models.instants import DAY
from muniment.models.ledger.events import EventType
from muniment.models.ledger.facts import Decided
from muniment.models.memories.claim import Claim
from muniment.models.team.membership import Admitted
from muniment.models.vocabulary import Relation, Standing
from tests.governance.simulator import START, exchange, replicas, wander

LATER = START + 30 * DAY


@pytest.mark.parametrize("seed", range(25))
def test_replicas_agree_and_no_version_holds_together_with_its_ancestor(seed):
    three = wander(seed)
    state = three[0].state()
    shuffled = random.Random(seed).sample(list(three[0].events.values()), len(three[0].events))
    assert state == three[1].state() == three[2].state() == fold(shuffled * 2, three[0].roster())

    def parents(each):
        links = state[each].outgoing(Relation.SUPERSEDES) if accepted(state[each]) else ()
        return [link.target for link in links if link.confirmed]

    starts = {memory.since for memory in state.values()} - {None}
    for memory in state.values():
        for ancestor in reachable([memory.id], parents):
            assert not any(memory.holds_at(at) and state[ancestor].holds_at(at) for at in starts)


@pytest.mark.parametrize("seed", range(8))
def test_the_incremental_projection_of_a_shuffled_delivery_equals_a_rebuild(seed, tmp_path):
    replica = wander(seed, steps=40)[0]
    ordered = sorted(replica.events.values(), key=lambda event: (event.header.chain, event.header.seq))
    chains = {chain: list(events) for chain, events in groupby(ordered, key=lambda event: event.header.chain)}
    roster_first = ["r-a"] * 3
    turns = [event.header.chain for event in ordered if event.subject != "roster"]
    random.Random(seed).shuffle(turns)
    keys = DeviceKeys(root=replica.reviewer.key, device="11" * 32, store="22" * 32)
    with Workspace(Home(tmp_path), keys) as workspace, workspace.writing() as change:
        for chain in roster_first + turns:
            change.add(chains[chain].pop(0))
            change.refresh()
        expected = replica.state()
        assert {memory.id: memory for memory in change.memories(expected)} == expected


def test_promote_against_reject_is_held_whichever_clock_is_ahead():
    for promoter, rejecter in ((1, 2), (2, 1)):
        three = replicas()
        memory = three[0].propose()
        exchange(three)
        three[promoter].decide(memory, "promote")
        three[rejecter].decide(memory, "reject")
        exchange(three)
        assert three[0].state()[memory].standing is Standing.DISPUTED
        assert not three[0].state()[memory].holds_at(LATER)
        three[1].decide(memory, "promote")
        assert three[1].state()[memory].holds_at(LATER)


def test_concurrent_agreement_and_a_concurrent_snooze_are_no_dispute():
    a, b, c = three = replicas()
    memory = a.propose()
    exchange(three)
    a.decide(memory, "promote")
    b.decide(memory, "promote")
    c.decide(memory, "defer")
    exchange(three)
    assert a.state()[memory].standing is Standing.CONFIRMED


def test_concurrent_rival_successors_are_held_until_one_replaces_the_other():
    a, b, _ = three = replicas()
    old = a.propose()
    a.decide(old, "promote")
    exchange(three)
    ours, theirs = a.supersede(a.supersede(old)), b.supersede(old)
    exchange(three)
    state = a.state()
    assert (state[ours].rivals, state[theirs].rivals) == ((theirs,), (ours,))
    assert not any(memory.holds_at(LATER) for memory in state.values())
    a.link(ours, theirs)
    assert [memory.id for memory in a.state().values() if memory.holds_at(LATER)] == [ours]


def test_a_deliberate_split_into_two_successors_is_no_dispute():
    a, _, _ = replicas()
    old = a.propose()
    halves = a.supersede(old), a.supersede(old)
    assert all(a.state()[half].holds_at(LATER) for half in halves)


def test_a_cycle_is_a_dispute():
    a, b, _ = three = replicas()
    one, other = a.propose(), a.propose()
    for each in (one, other):
        a.decide(each, "promote")
    exchange(three)
    a.link(one, other)
    b.link(other, one)
    exchange(three)
    assert {memory.standing for memory in a.state().values()} == {Standing.DISPUTED}


def test_a_device_key_can_neither_promote_nor_speak_as_a_person():
    a, _, _ = replicas()
    memory = a.propose()
    forged = Decided(disposition="promote", version=a.state()[memory].event, promoted_at=START)
    a.write(EventType.MEMORY_DECIDED, [memory], forged, lane="i")
    a.reviewer, real = a.device, a.reviewer
    a.write(EventType.MEMORY_DECIDED, [memory], forged)
    a.reviewer, a.name = real, "x"
    assert a.state()[memory].standing is Standing.PENDING

    proposal = a.events[a.state()[memory].event]
    claim = a.state()[memory].claim.but(author="human:dana")
    a.write(EventType.MEMORY_PROPOSED, ["m-forged"], a.state()[proposal.subject].facts, claim, lane="i")
    assert a.state()["m-forged"].claim.author == "agent:unknown"


@pytest.mark.parametrize("seed", range(8))
def test_a_reviewer_of_one_scope_cannot_displace_anothers_memory_by_reusing_its_id(seed):
    owner, limited, _ = replicas(seed)
    limited.reviewer, limited.device = Signer(bytes(32)), Signer(bytes([1] * 32))
    scopes = (opaque_scope(owner.workspace, "docs"),)
    admitted = Admitted(key=limited.reviewer.key, device=limited.device.key, role="reviewer", scopes=scopes)
    owner.write(EventType.MEMBER_ADMITTED, [ROSTER], admitted)
    memory = owner.propose("Never skip the backup.", scope="shop")
    owner.decide(memory, "promote")

    claim = Claim(content="Something else.", author="agent:b", scope="docs")
    facts = gate.header_facts(owner.workspace, claim, derived=False)
    rival = limited.write(EventType.MEMORY_PROPOSED, [memory], facts, claim, lane="i")
    limited.write(EventType.MEMORY_DECIDED, [memory], Decided(disposition="promote", version=rival.id, promoted_at=1))
    owner.receive(limited)
    assert owner.state()[memory].claim.content == "Never skip the backup."
