"""These rules say what each role may sign."""

from dataclasses import dataclass

from muniment.models.instants import Instant
from muniment.models.ledger.events import EventType
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Role

_REPORTS = frozenset(
    {
        EventType.CLOCK_CORRECTED,
        EventType.PACKET_ISSUED,
        EventType.PACKET_RETURNED,
        EventType.MEMORY_WARMED,
        EventType.DEVICE_NAMED,
    }
)
_PROPOSALS = frozenset(
    {
        EventType.MEMORY_PROPOSED,
        EventType.MEMORY_REPEATED,
        EventType.MEMORY_PUT_FORWARD,
        EventType.MEMORY_TAKEN_BACK,
        EventType.LINK_PROPOSED,
    }
)
_DELEGATED = frozenset({EventType.RULE_APPLIED, EventType.MEMORY_COOLED})
_WORKSPACE_WIDE = frozenset({EventType.GRANT_SET, EventType.RULE_SET, EventType.POLICY_SET})

DEVICE_MAY_SIGN = _REPORTS | _PROPOSALS | _DELEGATED


@dataclass(frozen=True)
class Member:
    id: str
    """This is their first key. It stays when their keys change."""
    name: str
    role: Role
    since: Instant = 0
    scopes: tuple[str, ...] = ()
    """These are opaque ids. With none, a reviewer decides everywhere."""

    @property
    def reviews(self) -> bool:
        return self.role in (Role.OWNER, Role.REVIEWER)

    def decides_in(self, scope: str) -> bool:
        return self.reviews and (not self.scopes or any(encloses(theirs, scope) for theirs in self.scopes))

    def may_sign(self, kind: str, scope: str | None) -> bool:
        """`scope` is the opaque scope of the memory that the event is about, where that is known."""
        if kind in _REPORTS or kind == EventType.PRIVATE_SYNC_SET:
            return True
        if kind in _PROPOSALS:
            return self.role is not Role.READER
        if kind in _WORKSPACE_WIDE:
            return self.decides_in("")
        return self.reviews if scope is None else self.decides_in(scope)
