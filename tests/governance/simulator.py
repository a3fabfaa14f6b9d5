"""Three replicas in memory. Each is only a set of events; they act on what they have, and exchange it at will."""

import random

from muniment.app.governance import gate
from muniment.app.governance.authority import ROSTER, Roster
from muniment.app.governance.joining import consents
from muniment.app.governance.state import fold, memories_named
from muniment.app.ledger.encoding import letters
from muniment.app.ledger.events import Position, salted, seal, tick, workspace_id
from muniment.app.ledger.signatures import Signer
from muniment.models.instants import DAY
from muniment.models.ledger.events import EventType, Head
from muniment.models.ledger.facts import Decided, Keyed, Linked, Named, Withdrawn
from muniment.models.memories.claim import Claim
from muniment.models.team.membership import Authorised
from muniment.models.vocabulary import Disposition, Relation

START = 1_800_000_000_000


class Replica:
    def __init__(self, name, reviewer, chance, skew):
        self.name, self.reviewer, self.chance = name, reviewer, chance
        self.device = Signer(chance.randbytes(32))
        self.workspace = workspace_id(reviewer.key)
        self.wall = START + skew
        self.events = {}
        self.heads = {}

    def write(self, kind, subjects, facts=None, body=None, lane="r"):
        self.wall += 1000
        chain = f"{lane}-{self.name}"
        clock = tick(max((each.header.clock for each in self.events.values()), default=(0, 0)), self.wall)
        at = Position(self.workspace, chain, self.heads.get(chain), {}, clock)
        signer = self.reviewer if lane == "r" else self.device
        event = seal(at, signer, kind, subjects, facts, body and salted(body, self.chance.randbytes(16)))
        self.events[event.id] = event
        self.heads[chain] = Head(event.header.seq, event.id)
        return event

    def roster(self):
        return Roster.of(self.reviewer.key, [each for each in self.events.values() if each.subject == ROSTER])

    def state(self):
        return fold(self.events.values(), self.roster())

    def receive(self, other):
        self.events.update(other.events)

    def propose(self, content="A claim.", **fields):
        claim = Claim(content=content, author=f"agent:{self.name}", **fields)
        facts = gate.header_facts(self.workspace, claim, derived=False)
        memory_id = "m-" + letters(self.chance.randbytes(8))
        return self.write(EventType.MEMORY_PROPOSED, [memory_id], facts, claim, lane="i").subject

    def decide(self, memory_id, disposition):
        memory = self.state()[memory_id]
        promoted_at = memory.promoted_at or (self.wall if disposition == "promote" else None)
        facts = Decided(
            disposition=Disposition(disposition), version=memory.event, after=memory.decisions, promoted_at=promoted_at
        )
        return self.write(EventType.MEMORY_DECIDED, [memory_id], facts)

    def link(self, source, target, relation="supersedes", confirmed=True):
        state = self.state()
        had = [link for link in state[source].outgoing(Relation(relation)) if link.target == target]
        facts = Linked(
            relation=relation,
            confirmed=confirmed,
            after=had[0].decisions if had else (),
            alongside=state[target].successors,
        )
        return self.write(EventType.LINK_DECIDED, [source, target], facts)

    def supersede(self, old, **fields):
        new = self.propose(**fields)
        self.link(new, old)
        self.decide(new, "promote")
        return new

    def undo(self, event):
        return self.write(EventType.EVENT_WITHDRAWN, memories_named(event), Withdrawn(event=event.id))

    def act_at_random(self):
        """Anything that the format allows, whether or not the app would."""
        chance, ids = self.chance, sorted(self.state())
        decisions = [each for each in self.events.values() if each.lane == "r" and memories_named(each)]
        valid_from = chance.choice([None, START + chance.randint(-9, 9) * DAY])
        move = chance.choice("ppddddssslllue") if len(ids) > 1 else "p"
        if move == "p":
            self.propose(valid_from=valid_from)
        elif move == "d":
            self.decide(chance.choice(ids), chance.choice([*Disposition, *["promote"] * 6]))
        elif move == "s":
            self.supersede(chance.choice(ids), valid_from=valid_from)
        elif move == "l":
            relation = chance.choice([*Relation, *["supersedes"] * 5])
            self.link(*chance.sample(ids, 2), relation, confirmed=chance.random() < 0.8)
        elif move == "u" and decisions:
            self.undo(chance.choice(decisions))
        elif chance.random() < 0.3:
            self.write(EventType.MEMORY_ERASED, [chance.choice(ids)])


def replicas(seed=0):
    """They share one history so far, and their clocks are days apart."""
    chance = random.Random(seed)
    reviewer = Signer(chance.randbytes(32))
    three = [Replica(name, reviewer, chance, skew) for name, skew in (("a", 0), ("b", -3 * DAY), ("c", 2 * DAY))]
    three[0].write(EventType.WORKSPACE_FOUNDED, [ROSTER], Keyed(device=three[0].device.key), Named(name="dana"))
    for other in three[1:]:
        given = consents(three[0].reviewer.key, other.device)
        three[0].write(EventType.DEVICE_AUTHORISED, [ROSTER], Authorised(device=other.device.key, consents=given))
    exchange(three)
    return three


def exchange(three):
    for one in three:
        for other in three:
            one.receive(other)


def wander(seed, steps=30):
    three = replicas(seed)
    chance = three[0].chance
    for _ in range(steps):
        chance.choice(three).act_at_random()
        if chance.random() < 0.3:
            one, other = chance.sample(three, 2)
            one.receive(other)
    exchange(three)
    return three
