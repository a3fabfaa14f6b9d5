"""A difference is one typed change between two times, two branches or two packets."""

from muniment.models.instants import StartTime
from muniment.models.value import Value
from muniment.models.vocabulary import Word


class ChangeType(Word):
    PROPOSED = "proposed"
    APPROVED_ONCE = "approved_once"
    PROMOTED = "promoted"
    SUPERSEDED = "superseded"
    RETIRED = "retired"
    RETRACTED = "retracted"
    REJECTED = "rejected"
    RULED_OUT = "ruled_out"
    MERGED = "merged"
    DEFERRED = "deferred"
    ESCALATED = "escalated"
    DISPUTED = "disputed"
    WITHDRAWN = "withdrawn"
    REOPENED = "reopened"
    RESTORED = "restored"
    ERASED = "erased"
    TOOK_EFFECT = "took_effect"
    EXPIRED = "expired"
    RENEWED = "renewed"
    MUST_KEEP_SET = "must_keep_set"
    MUST_KEEP_CLEARED = "must_keep_cleared"
    COOLED = "cooled"
    WARMED = "warmed"
    LINKED = "linked"
    UNLINKED = "unlinked"
    # Only between branches or packets.
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"
    REQUEST_CHANGED = "request_changed"


class Difference(Value):
    type: ChangeType
    id: str | None = None
    """This is the memory that changed. It is None for a change in a packet's request."""
    object_id: str | None = None
    content: str = ""
    source: str = ""
    scope: str = ""
    branch: str = ""
    """It is empty on the canonical line."""
    at: StartTime = None
    by: str | None = None
    other: str | None = None
    """This is its successor, what it was merged into, or the far end of the link."""
    why: str = ""
