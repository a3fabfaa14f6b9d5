"""A check is a memory that has come back for a second look."""

from muniment.models.instants import Time
from muniment.models.value import Value
from muniment.models.vocabulary import Word


class Occasion(Word):
    DEPENDENCY = "dependency"
    CONDITION = "condition"
    EXPIRED = "expired"
    DAY_PASSED = "day_passed"
    REVIEW_DATE = "review_date"
    RULE_SAMPLE = "rule_sample"
    ANCHOR = "anchor"
    """A file, script or line that it names has gone, moved or changed."""


class Cause(Value):
    occasion: Occasion
    why: str
    """This is a sentence for a person. It quotes no memory."""
    since: Time
    memory: str | None = None
    """The reviewer should see it beside this other memory."""
    mark: str | None = None
    """A renewal records this, so that the same cause does not bring it back."""


class Due(Value):
    id: str
    content: str
    scope: str
    causes: tuple[Cause, ...]
