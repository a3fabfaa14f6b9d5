"""The roster says who may sign what. It is a function of the set of membership events and the pinned root key.

Invariants:
- Members are settled one at a time, most senior first: the founder, the owners whom the founder admitted, those whom
  they admitted and so on, then the rest. An owner can remove only a junior, so whether an event counts never depends
  on itself, and no race has a winner.
- A revoked key keeps its place. Its events up to the cut go on counting, and those beyond count for nothing.
- Of two rival rotations of one key neither new key counts, since either may be a thief's.
- A member takes a further key only with that key's consent, so nobody can void another's by claiming it first.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from muniment.app.governance.joining import consented
from muniment.app.governance.roles import DEVICE_MAY_SIGN, Member
from muniment.app.ledger.events import body_of, facts_of, workspace_id
from muniment.models.errors import Refused
from muniment.models.ledger.events import Event, EventType, Lane
from muniment.models.ledger.facts import Keyed, Named
from muniment.models.memories.memory import Lookup
from muniment.models.team.membership import Admitted, Authorised, Cut, DeviceRemoved, Removed, Rotated, TwoPersonPolicy
from muniment.models.vocabulary import Role

ROSTER = "roster"
"""This is the subject of every membership event."""


@dataclass
class Roster:
    root: str
    workspace: str
    members: dict[str, Member] = field(default_factory=dict)
    """The key is a reviewer key, which may have been revoked."""
    devices: dict[str, Member] = field(default_factory=dict)
    """The key is a device key, which may have been revoked."""
    grounds: dict[str, tuple[Event, ...]] = field(default_factory=dict)
    """For each key, this holds the events that lead to it from the root."""
    cuts: dict[str, tuple[Cut, ...]] = field(default_factory=dict)
    """The key is the revoked key."""
    removed: dict[str, Event] = field(default_factory=dict)
    """The key is a member's id."""
    counted: dict[str, Event] = field(default_factory=dict)
    """These are the membership events that took effect, by id."""
    policies: dict[str, TwoPersonPolicy] = field(default_factory=dict)
    """These are all the two-person policies that owners have signed, by event id."""

    @classmethod
    def of(cls, root: str, events: Iterable[Event]) -> "Roster":
        """The events' signatures must have been checked."""
        roster = cls(root, workspace_id(root))
        _Settling(roster, events).run()
        return roster

    @property
    def owner(self) -> Member:
        return self.members.get(self.root) or Member(self.root, "the owner", Role.OWNER)

    def everyone(self) -> list[Member]:
        """Return the past and present members, in order of admission."""
        return sorted(set(self.devices.values()), key=lambda member: self.grounds[member.id][-1].order)

    def present(self) -> list[Member]:
        return [member for member in self.everyone() if member.id not in self.removed]

    def holder(self, key: str) -> Member | None:
        return self.members.get(key) or self.devices.get(key)

    def keys_of(self, member: Member) -> list[str]:
        return [key for key in self.grounds if self.holder(key) == member]

    def live_devices(self) -> frozenset[str]:
        return frozenset(self.devices.keys() - self.cuts.keys())

    def name_of(self, key: str) -> str:
        member = self.holder(key)
        return member.name if member else "an unknown key"

    def recognises(self, event: Event) -> bool:
        """Say whether a member signed it while that key was theirs, whatever it says."""
        actor = event.header.actor
        if event.header.workspace != self.workspace or actor not in self.grounds:
            return False
        return event.id in self.counted or all(cut.covers(event) for cut in self.cuts.get(actor, ()))

    def permits(self, event: Event, scope: str | None = None) -> bool:
        """Say whether the event counts. `scope` is the opaque scope of the memory that it is about, if any."""
        header = event.header
        if ROSTER in header.subjects:
            return event.id in self.counted
        if event.lane == Lane.REVIEWS:
            member = self.members.get(header.actor)
        else:
            member = self.devices.get(header.actor) if header.type in DEVICE_MAY_SIGN else None
        return bool(member and header.subjects and member.may_sign(header.type, scope) and self.recognises(event))

    def require(self, event: Event, lookup: Lookup) -> None:
        """Refuse a new event that would count for nothing, and say why."""
        actor = event.header.actor
        member = self.holder(actor)
        if member is None:
            raise Refused("This device is not a member's yet.", "Ask an owner to admit it, then run `muniment sync`.")
        if member.id in self.removed:
            raise Refused(f"{member.name} was removed from this team.", "Ask an owner about joining again.")
        if actor in self.cuts:
            raise Refused(
                "This key has been replaced, or this device has been removed.",
                "Restart Muniment on a device that holds your present keys.",
            )
        if not self.permits(event):
            role = "a reviewer of some scopes" if member.scopes else f"a {member.role}"
            raise Refused(f"{member.name} is {role} here, which does not allow that.", "Ask an owner or a reviewer.")
        for subject in _decided_on(event) if member.scopes else ():
            if (memory := lookup(subject)) and not self.permits(event, memory.facts.scope):
                raise Refused(f"{subject} is outside the scopes that {member.name} reviews.", "Leave it to another.")

    def within_scopes(self, events: Iterable[Event]) -> list[Event]:
        """Leave out the supersessions, and undoings of them, by which a reviewer reaches beyond their scopes.

        Both ends of a supersession are always folded together, so both leave out the same events.
        """
        events = list(events)
        limited = {key for key, member in self.members.items() if member.scopes}
        if not limited:
            return events
        scopes: dict[str, list[str]] = defaultdict(list)
        for event in events:
            if event.type == EventType.MEMORY_PROPOSED and self.permits(event):
                scopes[event.subject].append(str(event.header.facts.get("scope")))
        supersessions = {event.id: event for event in events if event.decides_succession}

        def within(event: Event) -> bool:
            link = supersessions.get(event.id) or supersessions.get(str(event.header.facts.get("event")))
            return not link or all(self.permits(event, scope) for end in _decided_on(link) for scope in scopes[end])

        return [event for event in events if event.header.actor not in limited or within(event)]

    def proof(self, keys: Iterable[str]) -> list[Event]:
        """Return the events that lead a verifier from the root to these keys, and to the two-person policies."""
        policies = [self.counted[each] for each in self.policies]
        keys = [*keys, *(event.header.actor for event in policies)]
        events = [*policies, *(event for key in keys for event in self.grounds.get(key, ()))]
        return sorted({event.id: event for event in events}.values(), key=lambda event: event.order)


def _decided_on(event: Event) -> tuple[str, ...]:
    """Of all links only a supersession decides on its target."""
    return event.header.subjects[: 2 if event.decides_succession else 1]


class _Settling:
    """This fills an empty roster."""

    def __init__(self, roster: Roster, events: Iterable[Event]) -> None:
        self._roster = roster
        self._signed_by: dict[str, list[Event]] = defaultdict(list)
        self._waiting: list[Member] = []
        self._removals: dict[str, list[tuple[Event, Cut]]] = defaultdict(list)
        """The key is a member's id. Those that come after a member was settled are a junior's, and are never read."""
        for event in sorted({event.id: event for event in events}.values(), key=lambda event: event.order):
            header = event.header
            if header.workspace == roster.workspace and header.chain[:1] == Lane.REVIEWS and ROSTER in header.subjects:
                self._signed_by[header.actor].append(event)

    def run(self) -> None:
        root = self._roster.root
        # Whoever stole the root key after it was replaced could otherwise found the workspace again, and backdate that.
        for event in _kept(self._signed_by[root], [facts.cut for _, facts in _rotations(self._signed_by[root])]):
            if event.type == EventType.WORKSPACE_FOUNDED and (keyed := facts_of(event, Keyed)):
                self._enrol(Member(root, _name(event, "the owner"), Role.OWNER, event.at), root, keyed.device, event)
                break
        while self._waiting:
            member = min(self._waiting, key=lambda member: member.role.rank)
            self._waiting.remove(member)
            self._settle(member)

    def _settle(self, member: Member) -> None:
        roster = self._roster
        removals = self._removals.pop(member.id, [])
        cuts = tuple(cut for _, cut in removals)
        key = member.id if member.id in roster.members else None
        while key:
            key = self._follow(member, _kept(self._signed_by[key], cuts))
        self._revoke(member, cuts)
        for event, _ in removals:
            roster.counted[event.id] = event
            roster.removed.setdefault(member.id, event)

    def _follow(self, member: Member, events: list[Event]) -> str | None:
        """Apply what one reviewer key signed. Return the key that replaced it, if any."""
        rotations = _rotations(events)
        cuts = tuple(facts.cut for _, facts in rotations)
        # A device's removal is applied after its authorisation, whatever their clocks say.
        for event in sorted(_kept(events, cuts), key=lambda event: event.type == EventType.DEVICE_REMOVED):
            self._apply(member, event)
        self._revoke(member, cuts)
        self._roster.counted.update((event.id, event) for event, _ in rotations)
        if len(rotations) != 1:
            return None
        event, rotated = rotations[0]
        return rotated.key if self._issue(member, rotated.key, rotated.device, event) else None

    def _apply(self, signer: Member, event: Event) -> None:
        roster, owner = self._roster, signer.role is Role.OWNER
        if event.type == EventType.DEVICE_AUTHORISED and (authorised := facts_of(event, Authorised)):
            if consented(authorised.consents, event.header.actor, authorised.device):
                self._issue(signer, None, authorised.device, event)
        elif event.type == EventType.MEMBER_ADMITTED and owner and (admitted := facts_of(event, Admitted)):
            role = admitted.role if admitted.key else Role.SERVER
            scopes = admitted.scopes if role is Role.REVIEWER else ()
            member = Member(admitted.member, _name(event, admitted.member[:8]), role, event.at, scopes)
            self._enrol(member, admitted.key, admitted.device, event)
        elif event.type == EventType.MEMBER_REMOVED and owner and (removed := facts_of(event, Removed)):
            self._removals[removed.member].append((event, removed.cut))
        elif event.type == EventType.DEVICE_REMOVED and (given_up := facts_of(event, DeviceRemoved)):
            if roster.devices.get(given_up.device) == signer:
                roster.counted[event.id] = event
                roster.cuts[given_up.device] = (*roster.cuts.get(given_up.device, ()), given_up.cut)
        elif event.type == EventType.TWO_PERSON_SET and owner and (policy := facts_of(event, TwoPersonPolicy)):
            roster.counted[event.id] = event
            roster.policies[event.id] = policy

    def _enrol(self, member: Member, key: str | None, device: str, event: Event) -> None:
        if self._issue(member, key, device, event):
            self._waiting.append(member)

    def _issue(self, member: Member, key: str | None, device: str, event: Event) -> bool:
        """Give a member new keys, unless one is already somebody's."""
        roster = self._roster
        if key in roster.grounds or device in roster.grounds:
            return False
        roster.counted[event.id] = event
        roster.devices[device] = member
        if key:
            roster.members[key] = member
        for each in filter(None, (key, device)):
            roster.grounds[each] = (*roster.grounds.get(event.header.actor, ()), event)
        return True

    def _revoke(self, member: Member, cuts: tuple[Cut, ...]) -> None:
        for key in self._roster.keys_of(member) if cuts else ():
            self._roster.cuts[key] = (*self._roster.cuts.get(key, ()), *cuts)


def _rotations(events: Iterable[Event]) -> list[tuple[Event, Rotated]]:
    return [
        (event, facts)
        for event in events
        if event.type == EventType.KEY_ROTATED and (facts := facts_of(event, Rotated))
        if consented(facts.consents, event.header.actor, facts.key, facts.device)
    ]


def _kept(events: Iterable[Event], cuts: Collection[Cut]) -> list[Event]:
    return [event for event in events if all(event.id in cut.kept for cut in cuts)]


def _name(event: Event, otherwise: str) -> str:
    named = body_of(event, Named)
    return named.name if named else otherwise
