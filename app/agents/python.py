"""The Python API offers as typed calls what an agent may do over MCP. It cannot promote or reject anything."""

import logging
import weakref
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from datetime import date
from pathlib import Path
from typing import Literal, NotRequired, Self, TypedDict, Unpack

from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.packets import verify as checking
from muniment.app.actions.packets.handover import read_trust_root, workspace_if_any
from muniment.app.actions.serving.agent_api import packet_for, propose_for
from muniment.app.actions.serving.collection import Collection, Layout, opened
from muniment.app.actions.serving.projects import caller_in
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.app.runtime.jobs import ESSENTIAL_JOBS
from muniment.app.runtime.scheduler import running
from muniment.models.errors import MunimentError
from muniment.models.memories.claim import Receipt
from muniment.models.memories.proposal import PROPOSAL_FIELDS, draft_of
from muniment.models.packets.packet import Packet, PacketRequest, Verdict
from muniment.models.packets.returns import Return

__all__ = ["Agent", "Claim", "Edge", "MunimentError", "Receipt", "SignedPacket", "Verdict", "verify"]

_log = logging.getLogger("muniment")
_Level = Literal["low", "medium", "high"]
_Ids = str | Sequence[str]


class _Details(TypedDict, total=False):
    kind: str
    stakes: _Level
    confidence: _Level
    scope: str
    source: str
    evidence: str
    tags: Sequence[str]
    supersedes: _Ids
    contradicts: _Ids
    depends_on: _Ids
    paths: Sequence[str]
    commands: Sequence[str]
    topic: str
    valid_from: str | date
    valid_to: str | date


class Claim(_Details):
    """A claim of a return has its `content`, and any of the details that `Agent.propose` takes."""

    content: str


Edge = TypedDict("Edge", {"from": NotRequired[str], "type": str, "to": str})


class SignedPacket(Packet):
    envelope: bytes
    """This is the DSSE envelope, for `verify` or for a file."""


class Agent:
    """This is one agent, under its grant. Threads may share it. Every refusal is a `MunimentError`."""

    def __init__(
        self, name: str, *, scope: str | None = None, folder: Path | str = ".", home: Path | str | None = None
    ) -> None:
        """Without a `scope`, it works in the project of the repository around `folder`.

        `home` stands in for `MUNIMENT_HOME`. Close the agent when you have finished, or use `with`.
        """
        self._folder = Path(folder).absolute()
        with ExitStack() as unless_ready:
            self._workspace = unless_ready.enter_context(Workspace.open(_home(home)))
            self._caller = caller_in(self._workspace, name, self._folder, scope)
            workspace = self._workspace
            jobs = unless_ready.enter_context(running(ESSENTIAL_JOBS, lambda: workspace, _log.warning))
            weakref.finalize(self, jobs.abandon)  # An agent that is dropped without `close` leaves no thread behind.
            self._open = unless_ready.pop_all()

    def get_packet(
        self,
        purpose: str,
        *,
        scope: str | None = None,
        budget: int | None = None,
        format: Literal["text", "seed"] = "text",
        parent_packet: str | None = None,
        paths: Sequence[str] = (),
    ) -> SignedPacket:
        """Get what was decided that bears on a purpose. Give its `text` to the model, and check `complete`."""
        asked = {"purpose": purpose, "scope": scope, "budget": budget, "format": format, "parent": parent_packet}
        request = PacketRequest.parse({**asked, "paths": paths, "recipient": self._caller.agent})
        issued = packet_for(self._workspace, self._caller, request, repository=self._folder)
        return SignedPacket(**dict(issued.packet), envelope=issued.envelope)

    def propose(self, content: str, *, request_id: str | None = None, **details: Unpack[_Details]) -> Receipt:
        """Propose a memory, which no agent gets until a person promotes it. Reusing a `request_id` adds nothing."""
        if unknown := details.keys() - PROPOSAL_FIELDS:
            raise TypeError(f"propose() got an unexpected keyword argument {min(unknown)!r}")
        return propose_for(self._workspace, self._caller, draft_of({**details, "content": content}), request_id)

    def submit_return(
        self,
        packet_id: str,
        *,
        used: Sequence[str] = (),
        claims: Sequence[Claim | str] = (),
        edges: Sequence[Edge] = (),
        trace: str = "",
        request_id: str | None = None,
    ) -> tuple[Receipt, ...]:
        """Hand back what was used and learned. There is a receipt for each claim; all are saved, or none."""
        given = {"used": used, "claims": claims, "edges": edges, "trace": trace, "request_id": request_id}
        return submit_return(self._workspace, Return.parse({**given, "packet_id": packet_id}), self._caller)

    def close(self) -> None:
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def verify(
    envelope: bytes, trust_root: bytes, *, recipient: str | None = None, home: Path | str | None = None
) -> Verdict:
    """Check an envelope against a root from `muniment trust export`. What only its workspace can tell may be None."""
    root = read_trust_root(trust_root)
    with workspace_if_any(_home(home)) as workspace:
        return checking.verify(envelope, root, recipient, workspace).verdict


def collection_of(
    agent: Agent, layout: Layout, purpose: str, *, writes: bool = False, naming: str = ""
) -> AbstractContextManager[Collection]:
    """Open a collection as this agent. It is for the drop-ins, and is no part of the public API."""
    return opened(agent._workspace, agent._caller, layout, purpose, writes=writes, naming=naming)


def _home(folder: Path | str | None) -> Home | None:
    return None if folder is None else Home.at(folder)
