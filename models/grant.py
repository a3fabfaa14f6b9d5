"""What a reviewer allows one agent."""

from pydantic import Field

from muniment.models.fields import MAX_LIST, ActorName, Scope
from muniment.models.packet import ReturnContract
from muniment.models.value import Value
from muniment.models.vocabulary import Boundary


class Grant(Value):
    """The body of a grant event. Its defaults are what an agent has without one."""

    agent: ActorName
    scopes: tuple[Scope, ...] = Field((), max_length=MAX_LIST)
    """With none, the scope that the agent was started with."""
    boundary: Boundary = Boundary.INTERNAL
    budget: int | None = Field(None, ge=1, le=1_000_000)
    """The most tokens in one packet."""
    rate: int = Field(1_000, ge=0, le=1_000_000_000)
    """Proposals an hour."""
    contract: ReturnContract = ReturnContract()
    revoked: bool = False
    token: str | None = None
    """The SHA-256 of its bearer token."""


class Granted(Value):
    """The facts of a grant event. Subjects: the agent, all grants, the token if there is one, then the batch."""

    after: tuple[str, ...] = ()
    """The grants to this agent that it replaces. Any other is concurrent."""
