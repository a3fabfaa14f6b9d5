"""These values say what comes back from a packet's recipient, and whether the loop closed."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

import orjson
from pydantic import AliasChoices, BeforeValidator, Field

from muniment.models.errors import BadInput
from muniment.models.fields import MAX_LIST, Evidence, Name, listed
from muniment.models.instants import Time
from muniment.models.memories.claim import Draft, Receipt, Reference
from muniment.models.memories.proposal import forgiving_draft_of
from muniment.models.value import Value
from muniment.models.vocabulary import Flag, Relation, Word

MAX_RETURN_BYTES = 4 * 2**20
MAX_USED = 5_000


def _objects(value: object) -> object:
    """Accept a list, one member of it, or either as JSON text. Other text is one member, and is never split."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(value)
    return value if isinstance(value, list | tuple) else [value] if value else []


def _claims(value: object) -> object:
    claims: Any = _objects(value)
    if len(claims) > MAX_LIST:
        raise ValueError(f"there are {len(claims):,} and the limit is {MAX_LIST}; send them in several returns")
    return [_claim(number, each) for number, each in enumerate(claims, 1)]


def _claim(number: int, given: object) -> Draft:
    if isinstance(given, Draft):
        return given
    try:
        return forgiving_draft_of(given if isinstance(given, Mapping) else {"content": given})
    except BadInput as error:
        raise ValueError(f"claim {number}: {error.cause}") from None


def _steps(value: object) -> object:
    """Models often give a trace as a list of steps."""
    if isinstance(value, list | dict):
        steps = value if isinstance(value, list) else [value]
        try:
            return "\n".join(step if isinstance(step, str) else orjson.dumps(step).decode() for step in steps)
        except orjson.JSONEncodeError:
            raise ValueError("it cannot be written out; give it as text") from None
    return value


class Edge(Value):
    """Each end is a memory's id, or `#1` for the return's first claim. With one claim, `from` may be left out."""

    source: Name = Field("", alias="from")
    type: Relation = Field(validation_alias=AliasChoices("type", "relation"))
    to: Name = Field(validation_alias=AliasChoices("to", "target"))

    def as_reference(self) -> Reference:
        return Reference(type=self.type, to=self.to)


class Return(Value):
    packet_id: Name
    agent: Name = ""
    """In a file, this says who returns it. By default that is the packet's recipient."""
    used: Annotated[tuple[Name, ...], Field(max_length=MAX_USED), BeforeValidator(listed)] = ()
    claims: Annotated[tuple[Draft, ...], BeforeValidator(_claims)] = ()
    edges: Annotated[tuple[Edge, ...], Field(max_length=MAX_LIST), BeforeValidator(_objects)] = ()
    trace: Annotated[Evidence, BeforeValidator(_steps)] = ""
    request_id: Name = ""


class Returned(Value):
    """These are the facts of a return event. Its subjects are the packet, all returns, and the request."""

    used: tuple[str, ...] = ()
    receipts: tuple[Receipt, ...] = ()
    flags: tuple[Flag, ...] = ()


class Account(Value):
    """This is the body of a return event."""

    author: str
    trace: str = ""


class Stage(Word):
    """A stage says how far a packet's loop has come."""

    SERVED = "served"
    RETURNED = "returned"
    DISPOSITIONED = "dispositioned"
    CLOSED = "closed"


class Loop(Value):
    packet_id: str
    closed: bool
    stage: Stage
    recipient: str
    purpose: str
    scope: str
    parent: str | None
    issued_at: Time
    expires_at: Time
    items: tuple[str, ...]
    returns: tuple[Account, ...] = ()
    flags: tuple[Flag, ...] = ()
    used: tuple[str, ...] = ()
    proposals: tuple[str, ...] = ()
    awaiting: tuple[str, ...] = ()
    """Nobody has yet decided on these proposals and sources of edges."""
    closed_by: str | None = None
    """This later packet closed the loop."""
