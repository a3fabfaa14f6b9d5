"""These values say what a reviewer lets a device do alone: promote under a rule, and cool under a policy."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from muniment.models.fields import ActorName, Name, Scope, listed
from muniment.models.instants import EndTime, Instant, Time
from muniment.models.value import Value
from muniment.models.vocabulary import Kind, Level, Word

MAX_QUOTA = 10_000


class RuleMode(Word):
    """A rule only ever moves down this list."""

    SHADOW = "shadow"
    LIVE = "live"
    ENDED = "ended"
    """It promotes nothing more, and its results stand."""
    REVOKED = "revoked"
    """Its results are proposals again."""


class RuleDraft(Value):
    """This is a rule as a person writes it, and the body of its events. Readers enforce `Terms`, never this."""

    name: Name = ""
    agent: ActorName | None = None
    witnesses: int = Field(0, ge=0, le=9)
    """So many other agents must have said the same without having been told it."""
    own_words: bool = False
    """It covers only what the prompt hook heard the person type, word for word."""
    scope: Scope = ""
    kinds: Annotated[tuple[Kind, ...], BeforeValidator(listed)] = (Kind.FACT, Kind.ARTIFACT, Kind.EVENT)
    stakes: Level = Level.LOW
    """These are the highest stakes that it covers."""
    quota: int = Field(100, ge=1, le=MAX_QUOTA)
    until: EndTime = None

    @property
    def author(self) -> str | None:
        return self.agent and f"agent:{self.agent}"

    @field_validator("agent", mode="before")
    @classmethod
    def _bare_name(cls, agent: object) -> object:
        return (agent.strip().removeprefix("agent:") or None) if isinstance(agent, str) else agent

    @model_validator(mode="after")
    def _within_what_may_be_delegated(self) -> Self:
        if not (self.agent or self.witnesses or self.own_words):
            raise ValueError(
                "a rule must name an agent or ask for witnesses or your own words; agents can claim the rest"
            )
        if self.stakes is Level.HIGH or Kind.CAUTION in self.kinds:
            raise ValueError("cautions and high stakes always need a person")
        if not self.kinds:
            raise ValueError("a rule must cover at least one kind")
        return self


class Terms(Value):
    """These are a rule's limits, without free text."""

    device: str
    """Only this device applies it, and it must have taken the proposal in."""
    author: str | None
    """This is an opaque id."""
    witnesses: int
    scope: str
    """This is opaque, as in a proposal's header."""
    kinds: tuple[Kind, ...]
    stakes: Level
    quota: int
    until: Time
    own_words: bool = Field(False, exclude_if=lambda own_words: not own_words)


class RuleSet(Value):
    """Its subjects are the rule, every rule, and the batch. The event that makes a rule live is its warrant."""

    mode: RuleMode
    terms: Terms


class Applied(Value):
    """Its subjects are the memory, the rule's results, and the slot."""

    rule: str
    warrant: str
    slot: int
    """It takes this one of the quota's places."""
    version: str
    statement: str


class CoolingPolicy(Value):
    """It gives the days without a decision or a use, by stakes; None is never.

    Its subjects are the policy and batch.
    """

    low: int | None = Field(None, ge=1, le=36_500)
    medium: int | None = Field(None, ge=1, le=36_500)
    after: tuple[str, ...] = ()
    """It replaces these policies."""

    @property
    def cools(self) -> bool:
        return bool(self.low or self.medium)


class Cooled(Value):
    """Its subjects are the memory, and everything cooled."""

    policy: str


class Rule(Value):
    id: str
    mode: RuleMode
    draft: RuleDraft
    terms: Terms
    warrant: str | None
    signed_by: str
    signed_at: Time
    used: int = 0
    """So much of the quota is spent."""
    in_force: tuple[str, ...] = ()
    """No person has looked at these results."""
    to_check: tuple[str, ...] = ()
    """These of them were drawn for a spot check."""
    upheld: int = 0
    overturned: int = 0

    def idle_because(self, device: str, now: Instant) -> str:
        """Say why a live rule promotes nothing on this device. The answer is empty if it does."""
        reasons = {
            "past its end date": now > self.terms.until,
            "quota spent": self.used >= self.terms.quota,
            "runs on another device": device != self.terms.device,
        }
        return next((why for why, holds in reasons.items() if holds and self.mode is RuleMode.LIVE), "")

    def applies(self, device: str, now: Instant) -> bool:
        return self.mode is RuleMode.LIVE and not self.idle_because(device, now)


class Precedent(Value):
    id: str
    content: str
    instead: str
    """A person did this in place of promoting it. It is empty if nobody has decided."""


class Trial(Value):
    """This is a rule set against the proposals that it covers."""

    agreed: int
    disagreed: tuple[Precedent, ...]
    waiting: tuple[Precedent, ...]
    """It would promote these if it were turned on now."""
