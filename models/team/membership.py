"""These values are the facts of membership events, and the request with which someone asks to join."""

from typing import Annotated

from pydantic import Field

from muniment.models.fields import ActorName
from muniment.models.ledger.events import Event, Heads
from muniment.models.value import Value
from muniment.models.vocabulary import Level, Role

PublicKey = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class Cut(Value):
    """A cut names the last events accepted from keys that are being revoked."""

    heads: Heads = Field(default_factory=dict)
    kept: tuple[str, ...] = ()
    """Membership events are named one by one: a verifier sees no chain, so could not tell one that was backdated."""

    def covers(self, event: Event) -> bool:
        head = self.heads.get(event.header.chain)
        return head is not None and (event.header.seq < head.seq or event.id == head.hash)


class Admitted(Value):
    key: PublicKey | None = None
    """It is None for a server, which has no reviewer key."""
    device: PublicKey
    role: Role
    scopes: tuple[str, ...] = ()
    """These are opaque ids. With none, a reviewer decides everywhere."""

    @property
    def member(self) -> str:
        return self.key or self.device


class Authorised(Value):
    """This is a further device of the member who signs."""

    device: PublicKey
    consents: tuple[str, ...]
    """Each new key gives one. Without them, a member could claim a key that is another's."""


class Removed(Value):
    member: PublicKey
    cut: Cut


class DeviceRemoved(Value):
    """The signing member gives up one of their own devices."""

    device: PublicKey
    cut: Cut


class TwoPersonPolicy(Value):
    """An owner asks that two people approve each memory of these stakes or higher, in these scopes."""

    stakes: Level | None = None
    """None turns the rule off."""
    scopes: tuple[str, ...] = ()
    """These are opaque ids. With none, the policy applies everywhere."""
    before: Cut
    """These are the heads that the owner held. The policy governs every event beyond them."""
    after: tuple[str, ...] = ()
    """These are the policies that it replaces. Any other is concurrent, and applies beside it."""


class Rotated(Authorised):
    """The reviewer key that it replaces signs this. All the member's earlier keys are revoked."""

    key: PublicKey
    cut: Cut


class Applicant(Value):
    workspace: str
    name: ActorName
    key: PublicKey | None = None
    device: PublicKey


class JoinRequest(Value):
    """It holds only public keys. The signature catches damage on the way; only the fingerprint says who sent it."""

    applicant: Applicant
    signature: str
