"""Who may sign what. The roster is a function of the set of membership events and the pinned root key."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from muniment.app.ledger.events import body_of, facts_of, workspace_id
from muniment.models.events import Event, EventType, Lane
from muniment.models.facts import Keyed, Named
from muniment.models.vocabulary import Role

ROSTER = "roster"
"""The subject of every membership event."""

_DEVICE_MAY_SIGN = frozenset(
    {
        EventType.MEMORY_PROPOSED,
        EventType.MEMORY_REPEATED,
        EventType.MEMORY_PUT_FORWARD,
        EventType.LINK_PROPOSED,
        EventType.PACKET_ISSUED,
        EventType.PACKET_RETURNED,
        EventType.RULE_APPLIED,
        EventType.MEMORY_COOLED,
    }
)


@dataclass(frozen=True)
class Member:
    key: str
    name: str
    role: Role


@dataclass
class Roster:
    root: str
    workspace: str
    members: dict[str, Member] = field(default_factory=dict)
    """By reviewer key."""
    devices: dict[str, Member] = field(default_factory=dict)
    """By device key."""
    grounds: dict[str, tuple[Event, ...]] = field(default_factory=dict)
    """For each key, the events that lead to it from the root."""

    @classmethod
    def of(cls, root: str, events: Iterable[Event]) -> "Roster":
        """The events' signatures must have been checked."""
        roster = cls(root, workspace_id(root))
        ours = [event for event in events if event.header.workspace == roster.workspace]
        for event in sorted(ours, key=lambda event: (event.type != EventType.WORKSPACE_FOUNDED, event.id)):
            actor = event.header.actor
            if event.type == EventType.WORKSPACE_FOUNDED and actor == root and root not in roster.members:
                named = body_of(event, Named)
                roster.members[root] = Member(root, named.name if named else "the owner", Role.OWNER)
                roster.grounds[root] = (event,)
            if actor in roster.members and (keyed := facts_of(event, Keyed)):
                roster.devices[keyed.device] = roster.members[actor]
                roster.grounds[keyed.device] = (*roster.grounds[actor], event)
        return roster

    @property
    def owner(self) -> Member:
        return self.members.get(self.root) or Member(self.root, "the owner", Role.OWNER)

    def permits(self, event: Event, scope: str | None = None) -> bool:
        """Whether the event counts. `scope` is the opaque scope of the memory that it is about, if any."""
        if event.header.workspace != self.workspace or not event.header.subjects:
            return False
        if event.lane == Lane.REVIEWS:
            return event.header.actor in self.members
        return event.header.actor in self.devices and event.type in _DEVICE_MAY_SIGN

    def name_of(self, key: str) -> str:
        member = self.members.get(key) or self.devices.get(key)
        return member.name if member else "an unknown key"

    def proof(self, keys: Iterable[str]) -> list[Event]:
        """The events that a verifier needs in order to get from the root to these keys."""
        events = {event.id: event for key in keys for event in self.grounds.get(key, ())}
        return sorted(events.values(), key=lambda event: event.order)
