"""A filter says which memories a query is about."""

from muniment.models.instants import Instant
from muniment.models.value import Value
from muniment.models.vocabulary import Kind, PromotionState, Standing


class MemoryFilter(Value):
    """A memory must meet every field that is set. The empty filter lets every memory through."""

    ids: tuple[str, ...] | None = None
    state: PromotionState | None = None
    standing: Standing | None = None
    kind: Kind | None = None
    must_keep: bool | None = None
    on_branch: bool | None = None
    readable: bool | None = None
    """Its text is on this device. That of an erased memory, or of a teammate's private one, is not."""

    related_to: str | None = None
    """Its scope is this one, encloses it or lies below it."""
    seen_from: str | None = None
    """Its scope is this one or encloses it, so a request at this scope sees it."""

    in_force_at: Instant | None = None
    held_since: Instant | None = None
    """It began to hold no later than this, and has not ended yet."""
    recorded_after: Instant | None = None
    promoted_since: Instant | None = None

    author: str | None = None
    by_agent: bool | None = None
    file: str | None = None
    """Its source is this file, or a line of it."""
    has_paths: bool | None = None
    containing: str | None = None
    """Its content holds these characters. This reads every row, so it is for what the search index cannot find."""
