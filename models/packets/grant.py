"""A grant says what a reviewer allows one agent."""

from pydantic import Field

from muniment.models.fields import MAX_LIST, ActorName, Scope
from muniment.models.packets.packet import ReturnContract
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary

CHANNEL_BYTES = 9_000
"""This is the longest reply to an agent. Claude Code and Codex both cut a hook's text at about 10,000 characters."""
CHANNEL_TOKENS = 3_000
"""A hook's packet has this budget, so that in English the channel is what limits it."""


class Grant(Value):
    """This is the body of a grant event. Its defaults are what an agent has without one."""

    agent: ActorName
    scopes: tuple[Scope, ...] = Field((), max_length=MAX_LIST)
    """With none, the agent has the scope that the agent was started with."""
    boundary: Boundary = Boundary.INTERNAL
    budget: int | None = Field(None, ge=1, le=1_000_000)
    """One packet has at most this many tokens."""
    rate: int = Field(1_000, ge=0, le=1_000_000_000)
    """The agent may make this many proposals an hour."""
    contract: ReturnContract = ReturnContract()
    revoked: bool = False
    token: str | None = None
    """This is the SHA-256 of its bearer token."""

    @property
    def summary(self) -> str:
        if self.revoked:
            return "revoked"
        unnamed = "the scope that it starts in" + ", and with its token in every scope" * bool(self.token)
        where = ", ".join(scope or "every scope" for scope in self.scopes) or unnamed
        proposes = self.contract.proposals_allowed and self.rate
        terms = [
            f"reads up to {self.boundary} in {where}",
            self.budget and f"{self.budget:,} tokens a packet",
            f"{self.rate:,} proposals an hour" if proposes else "no proposals",
            self.contract.trace_required and "returns need a trace",
            self.contract.forbidden and f"may not send {', '.join(self.contract.forbidden)}",
            self.token and "has a token",
        ]
        return "; ".join(str(term) for term in terms if term)


class Granted(Value):
    """These are a grant event's facts. Its subjects are the agent, all grants, any token, and the batch."""

    after: tuple[str, ...] = ()
    """It replaces these grants to the agent. Any other is concurrent."""
