"""These values give a team as its members see it."""

from muniment.models.instants import Time
from muniment.models.packets.grant import Grant
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import Disposition, Level, Role


class Joined(Value):
    workspace: str
    fingerprint: str
    recovery_code: str | None = None
    """It is None for a server."""


class Teammate(Value):
    id: str
    name: str
    role: Role
    scopes: tuple[str, ...] = ()
    """Each is given by name, where some memory here has that scope."""
    since: Time
    removed_at: Time | None = None
    you: bool = False
    proposals: int = 0
    decisions: int = 0
    packets: int = 0
    last_active: Time | None = None


class Contribution(Value):
    at: Time
    what: str
    content: str


class Escalation(Value):
    id: str
    content: str
    by: str
    to: str | None = None
    to_you: bool = False


class Side(Value):
    """This is one reviewer's decision in a dispute."""

    id: str
    by: str
    at: Time
    disposition: Disposition
    reason: str = ""
    merged_into: str | None = None


class Dispute(Value):
    ids: tuple[str, ...]
    why: str
    sides: tuple[Side, ...]
    records: tuple[Record, ...]


class MirrorStatus(Value):
    mirror: str | None
    last_sync: Time | None
    failure: str | None
    unmirrored: int
    """So many events are only on this device."""
    fingerprint: str | None
    """This is the fingerprint of this device's join request, until it is admitted."""
    warnings: tuple[str, ...]
    """These faults stop no sync. Each comes with its remedy."""


class SecondReviewer(Value):
    """This is a two-person policy that is in force."""

    stakes: Level
    scopes: tuple[str, ...]


class LeftBehind(Value):
    """This is what a removed member had set up, for an owner to look over."""

    tokens: tuple[str, ...]
    """These are the agents whose tokens ended with the removal."""
    grants: tuple[Grant, ...]
    rules: tuple[str, ...]


class TeamStatus(MirrorStatus):
    workspace: str
    members: tuple[Teammate, ...]
    disputes: int
    escalations: tuple[Escalation, ...]
    two_person: tuple[SecondReviewer, ...]
    """There are several only if owners set them at the same time. All of them then apply."""

    @property
    def reviewers(self) -> int:
        return sum(each.role in (Role.OWNER, Role.REVIEWER) and each.removed_at is None for each in self.members)
