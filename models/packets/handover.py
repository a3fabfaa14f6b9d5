"""These values say what the recipient of a packet learns by verifying it."""

from muniment.models.instants import Time
from muniment.models.packets.packet import Exclusion, Verdict
from muniment.models.value import Value
from muniment.models.vocabulary import Standing


class Approved(Value):
    id: str
    content: str
    standing: Standing
    """A disputed item had another decision too; one that is ruled out was approved as such."""
    approved_by: str
    """It names everyone who approved, between commas."""
    approved_at: Time
    """It is the time of the latest approval."""
    age_days: int
    """So many days have passed since its approval."""


class Handover(Verdict):
    """Of a packet that is not authentic there is only the verdict: nothing else in it can be believed."""

    id: str | None = None
    issuer: str | None = None
    recipient: str | None = None
    purpose: str | None = None
    issued_at: Time | None = None
    expires_at: Time | None = None
    last_sync: Time | None = None
    items: tuple[Approved, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    text: str | None = None
