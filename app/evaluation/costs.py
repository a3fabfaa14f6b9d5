"""This module models the price of a handoff, in units of one uncached input token. None of it is measured."""

from typing import NamedTuple

from pydantic import Field

from muniment.models.value import Value


class Upkeep(NamedTuple):
    """This counts what an arm has spent so far on making handoffs."""

    read: int = 0
    written: int = 0
    """A model read and wrote these tokens, for summaries or to propose memories."""
    reviews: int = 0


class Costs(Value):
    cached_token: float = Field(0.1, ge=0)
    output_token: float = Field(5, ge=0)
    calls: int = Field(10, ge=1)
    """This many model calls read each handoff. All but the first find it cached."""
    repair_tokens: int = Field(300, ge=0)
    """One recovery turn writes this many tokens."""
    repair_seconds: float = Field(30, ge=0)
    review_seconds: float = Field(5, ge=0)
    person_second: float = Field(5_000, ge=0)
    """At 3 dollars a million input tokens, 5,000 is 54 dollars an hour."""


class Bill(NamedTuple):
    tokens: float = 0
    """This is what the models cost."""
    seconds: float = 0
    """This is a person's time."""

    def plus(self, other: "Bill") -> "Bill":
        return Bill(self.tokens + other.tokens, self.seconds + other.seconds)

    def times(self, factor: float) -> "Bill":
        return Bill(self.tokens * factor, self.seconds * factor)

    def total(self, costs: Costs) -> float:
        return self.tokens + self.seconds * costs.person_second


def upkeep_bill(upkeep: Upkeep, costs: Costs) -> Bill:
    return Bill(upkeep.read + upkeep.written * costs.output_token, upkeep.reviews * costs.review_seconds)


def handoff_bill(tokens: int, cached: int, recovery_turns: int, costs: Costs) -> Bill:
    """`cached` of its tokens are a prefix that an earlier handoff had too."""
    rereads = (costs.calls - 1 + recovery_turns) * tokens
    repairs = recovery_turns * costs.repair_tokens * costs.output_token
    return Bill(
        tokens - cached + (cached + rereads) * costs.cached_token + repairs, recovery_turns * costs.repair_seconds
    )
