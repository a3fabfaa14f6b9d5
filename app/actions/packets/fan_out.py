"""This action issues packets for several workers from one snapshot."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Annotated

from pydantic import Field

from muniment.app.actions.packets.issuing import Issued, issue_together
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import BadInput
from muniment.models.fields import ActorName, Note, Scope
from muniment.models.packets.packet import PacketRequest
from muniment.models.value import Value

MAX_WORKERS = 256


class Worker(Value):
    recipient: ActorName
    purpose: Note
    scope: Scope | None = None
    """By default it is the scope that all share."""


class Workers(Value):
    workers: Annotated[tuple[Worker, ...], Field(min_length=1, max_length=MAX_WORKERS)]


@dataclass(frozen=True)
class FanOut:
    issued: list[Issued]
    prefix: str
    """Every text starts with these whole lines. A provider's prompt cache serves them after the first worker."""


def fan_out(workspace: Workspace, shared: PacketRequest, given: Workers) -> FanOut:
    """`shared` gives everything but each worker's name, purpose and, if it has one, scope."""
    if len({worker.recipient.casefold() for worker in given.workers}) < len(given.workers):
        raise BadInput("Two workers have the same name.", "Give each its own, so that its return can be told apart.")
    requests = [shared.but(**worker.model_dump(exclude_none=True)) for worker in given.workers]
    issued = issue_together(workspace, requests)
    return FanOut(issued, shared_prefix([each.packet.text for each in issued]))


def shared_prefix(texts: Sequence[str]) -> str:
    side_by_side = zip(*(text.splitlines(keepends=True) for text in texts), strict=False)
    return "".join(lines[0] for lines in takewhile(lambda lines: len(set(lines)) == 1, side_by_side))
