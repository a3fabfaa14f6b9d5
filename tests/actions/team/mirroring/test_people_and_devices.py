"""Two people with two devices each, and a server, under partitions, a two-person policy and syncs that die midway.

Set SIMULATED_SEEDS to run more than the one seed of a test run.
"""

import os
import random
from collections import defaultdict
from contextlib import suppress

import pytest

from muniment.app.actions.packets.verify import trust_root
from muniment.app.actions.review import devices, dispositions, members, writing
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.undo import undo
from muniment.app.actions.safety.audit import audit
from muniment.app.packets.verifier import authenticate
from muniment.app.store.packets.verified_reader import memories_at
from muniment.models.errors import BadInput, NotFound, Refused
from muniment.models.instants import DAY, HOUR
from muniment.models.vocabulary import Level
from tests.support.simulation import state, sync_or_die
from tests.support.team import meet

STEPS, POLICY_AT = 130, 12


class Simulation:
    def __init__(self, team, seed):
        self.team, self.dice = team, random.Random(seed)
        dana, eli = team.dana, team.add("eli")
        self.people = {"dana": [dana, team.add_device(dana, "phone")], "eli": [eli, team.add_device(eli, "laptop")]}
        self.server = team.add("cloud", "server")
        self.seats = [*self.people["dana"], *self.people["eli"], self.server]
        self.approvers = defaultdict(set)
        """By memory, this holds who chose to approve it. It is kept apart from the ledger, to check the ledger by."""
        self.governed = set()
        """These are the memories of high stakes that were proposed after the policy was signed, seen or not."""
        for first, _ in self.people.values():
            devices.set_private_sync(first.reviewer, on=True)

    def run(self):
        reachable = self.seats
        for step in range(STEPS):
            if step == POLICY_AT:
                members.set_two_person_policy(self.team.dana.reviewer, Level.HIGH)
            if step % 12 == 0:
                reachable = self.dice.sample(self.seats, self.dice.randint(2, 5))
            seat = self.dice.choice(self.seats)
            seat.wait(self.dice.randint(-HOUR, 2 * HOUR))
            if seat in reachable:
                sync_or_die(seat, self.team.url, self.dice.randint(2, 30))
            if seat.reviewer:
                with suppress(Refused, NotFound, BadInput):
                    self.act(seat, step)
            if step % 40 == 39:
                self.check_privacy()
        meet(*self.seats)
        meet(*self.seats)

    def act(self, seat, step):
        dice, reviewer, name = self.dice, seat.reviewer, seat.reviewer.name
        known = [each.id for each in memories(seat) if each.claim]
        waiting = [each.id for each in memories(seat) if each.standing == "approved_once"]
        one, other = (dice.choice(known or ["none"]) for _ in range(2))

        def propose(**fields):
            memory_id = seat.confirm(f"Rule {step} about deploys", **fields)
            self.approvers[memory_id].add(name)
            if step >= POLICY_AT and fields["stakes"] == "high":
                self.governed.add(memory_id)

        def approve(memory_id):
            dispositions.promote(reviewer, [memory_id])
            self.approvers[memory_id].add(name)

        def edit():
            for new in writing.edit(reviewer, [one], {"short_form": f"Edit {step}", "stakes": "low"}).changed:
                self.approvers[new].add(name)
                self.governed |= {new} if one in self.governed else set()

        verbs = [
            lambda: propose(stakes="high"),
            lambda: propose(stakes=dice.choice(["high", "low"])),
            lambda: seat.confirm(f"SECRET of {name} {step}", boundary="private", stakes="high"),
            *[lambda: approve(dice.choice(waiting or [one]))] * 3,
            edit,
            lambda: dispositions.reject(reviewer, [dice.choice(waiting or [one])], reason=f"Reason {step}"),
            lambda: undo(reviewer),
            lambda: erase(reviewer, other) if dice.random() < 0.4 else dispositions.retire(reviewer, [other]),
        ]
        dice.choice(verbs)()

    def check_privacy(self):
        host = b"".join(path.read_bytes() for path in self.team.files().values())
        assert b"SECRET" not in host
        for seat in self.seats:
            readable = self.team.readable_by(seat) + seat.bodies().decode()
            for name, own in self.people.items():
                assert seat in own or f"SECRET of {name}" not in readable


def memories(seat):
    with seat.workspace.reading() as view:
        return list(memories_at(view.ledger, view.roster, view.ledger.snapshot()).values())


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMULATED_SEEDS", "1"))))
def test_replicas_agree_one_person_puts_nothing_in_force_and_private_text_stays_with_its_owner(team, seed):
    simulation = Simulation(team, seed)
    simulation.run()
    simulation.check_privacy()
    seats, server = simulation.seats, simulation.server
    for seat in seats:
        seat.now = max(each.now for each in seats) + DAY

    assert all(seat.event_ids() == server.event_ids() and state(seat) == state(server) for seat in seats)
    for name, (first, second) in simulation.people.items():
        assert sorted(memories(first), key=repr) == sorted(memories(second), key=repr)
        assert f"SECRET of {name}" in team.readable_by(second)

    served = authenticate(server.issue("deploys", budget=50_000).envelope, trust_root(team.dana.workspace), None)
    governed = simulation.governed & served.approvers.keys()
    assert governed, "the run countersigned nothing"
    assert simulation.governed - governed, "the run held nothing back"
    assert all(simulation.approvers[each] == {"dana", "eli"} for each in governed)
    assert [audit(seat.workspace).problems for seat in seats[1::2]] == [(), ()]
