"""These values are one person's devices, and the invitation with which a new one joins them."""

from pydantic import Field

from muniment.models.instants import Time
from muniment.models.mirror import Stored
from muniment.models.value import Value

DEVICES = "devices"
"""This is the subject of every device's name, and of every choice about the sync of private memory."""


class PrivateSync(Value):
    """These are the facts of a member's choice whether private memory travels between their own devices."""

    on: bool
    after: tuple[str, ...] = ()
    """These are the choices that it replaces. If concurrent ones disagree, nothing private travels."""


class Invitation(Stored):
    """It waits in the mirror, encrypted to a one-time code, and is of no use without the passphrase."""

    vault: str = Field(repr=False)
    keyrings: str = Field(repr=False)
    """These are the mirror's keys, encrypted to the reviewer key in the vault."""
    expires_at: Time


class Invited(Value):
    mirror: str
    code: str
    expires_at: Time


class Device(Value):
    id: str
    name: str
    this: bool
    since: Time
    last_active: Time | None
    removed: bool


class OwnDevices(Value):
    mirror: str | None
    private_sync: bool
    devices: tuple[Device, ...]
