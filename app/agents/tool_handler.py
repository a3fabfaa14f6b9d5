"""This module answers tool calls. Every call gets a prompt and true answer, which says so when nothing was saved."""

import logging
import secrets
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import orjson

from muniment.app.actions.intake.amending import withdraw
from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.serving.agent_api import propose_for, text_for
from muniment.app.actions.serving.explain import explain
from muniment.app.actions.serving.grants import Caller
from muniment.app.actions.serving.projects import caller_in
from muniment.app.actions.workspace import Workspace
from muniment.app.agents.dropins.memory_server import WRITERS, answer_graph_tool
from muniment.app.agents.server import Reply
from muniment.app.runtime.lazy_workspace import LazyWorkspace
from muniment.models.errors import BudgetTooSmall, MunimentError
from muniment.models.fields import Name
from muniment.models.memories.claim import Receipt
from muniment.models.memories.proposal import PROPOSAL_FIELDS, draft_of
from muniment.models.packets.packet import PacketRequest
from muniment.models.packets.returns import Return
from muniment.models.value import Value

Arguments = Mapping[str, Any]

_SAVING = ("propose", "submit_return", *WRITERS)
_CUT = "\n(The rest does not fit in one reply.)"
_log = logging.getLogger("muniment")


class _Explained(Value):
    id: Name


class _Proposing(Value):
    request_id: Name = ""
    withdraw: bool = False


class ToolHandler:
    """This serves remote agents, which work in no repository on this device."""

    folder: Path | None = None

    def __init__(self, lazy_workspace: LazyWorkspace, max_bytes: int) -> None:
        self.lazy_workspace = lazy_workspace
        self._max_bytes = max_bytes
        self._tools: dict[str, Callable[[Workspace, Caller, Arguments], str]] = {
            "get_packet": self._get_packet,
            "propose": self._propose,
            "submit_return": self._submit_return,
            "explain": self._explain,
        }

    def answer(self, agent: str, tool: str, arguments: Arguments) -> Reply:
        failure = "Muniment: not saved. " if tool in _SAVING else "Muniment: "
        try:
            return self.lazy_workspace.run(lambda workspace: self._reply(workspace, agent, tool, arguments))
        except BudgetTooSmall as error:
            return Reply(f"{failure}A packet needs at least {error.needed} {error.unit}. Ask for more.", failed=True)
        except (MunimentError, OSError) as error:
            return Reply(self._fitted(f"{failure}{error}"), failed=True)
        except Exception as error:
            _log.exception("%s failed", tool)
            return Reply(f"{failure}It has a fault ({type(error).__name__}). Tell the user.", failed=True)

    def caller(self, workspace: Workspace, agent: str) -> Caller:
        return Caller(agent=agent)

    def _reply(self, workspace: Workspace, agent: str, tool: str, arguments: Arguments) -> Reply:
        caller = self.caller(workspace, agent)
        if tool not in self._tools:
            return answer_graph_tool(workspace, caller, tool, arguments)
        given = {name: value for name, value in arguments.items() if value not in (None, "")}
        return Reply(self._tools[tool](workspace, caller, given))

    def _get_packet(self, workspace: Workspace, caller: Caller, arguments: Arguments) -> str:
        asked = {name: arguments.get(name) for name in ("purpose", "scope", "budget", "format", "paths")}
        asked |= {"parent": arguments.get("parent_packet"), "recipient": caller.agent, "max_bytes": self._max_bytes}
        text, _ = text_for(workspace, caller, PacketRequest.parse(asked), repository=self.folder)
        return text

    def _propose(self, workspace: Workspace, caller: Caller, arguments: Arguments) -> str:
        draft, asked = draft_of(arguments), _Proposing.parse(arguments)
        if asked.withdraw:
            return orjson.dumps(_brief(withdraw(workspace, caller, draft.content))).decode()
        receipt = propose_for(workspace, caller, draft, asked.request_id)
        ignored = [name[:40] for name in arguments if name not in {*PROPOSAL_FIELDS, *_Proposing.model_fields}][:10]
        return orjson.dumps(_brief(receipt) | ({"ignored": ignored} if ignored else {})).decode()

    def _submit_return(self, workspace: Workspace, caller: Caller, arguments: Arguments) -> str:
        receipts = submit_return(workspace, Return.parse(arguments), caller)
        whole = orjson.dumps([_brief(each) for each in receipts])
        if len(whole) > self._max_bytes:  # Notes are the same for every claim, and JSON must not be cut.
            whole = orjson.dumps(
                [_brief(receipts[0]), *({"id": each.id, "state": each.state} for each in receipts[1:])]
            )
        return whole.decode()

    def _explain(self, workspace: Workspace, caller: Caller, arguments: Arguments) -> str:
        return self._fitted(explain(workspace, caller, _Explained.parse(arguments).id))

    def _fitted(self, text: str) -> str:
        data = text.encode(errors="replace")
        if len(data) <= self._max_bytes:
            return data.decode()
        return data[: self._max_bytes - len(_CUT)].decode(errors="ignore") + _CUT


class LocalToolHandler(ToolHandler):
    """This serves the one agent that started this process, in the folder where it works."""

    folder: Path

    def __init__(self, lazy_workspace: LazyWorkspace, folder: Path, scope: str | None, max_bytes: int) -> None:
        super().__init__(lazy_workspace, max_bytes)
        self.folder = folder
        self._scope = scope
        # Two sessions can start in the same second, so the time alone does not name a run.
        self._run = f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {secrets.token_hex(3)}"

    def caller(self, workspace: Workspace, agent: str) -> Caller:
        """Look the caller up at every call, since the branch and the project's name can change during a session."""
        return caller_in(workspace, agent, self.folder, self._scope, run=f"{agent} {self._run}")


def _brief(receipt: Receipt) -> dict[str, Any]:
    return receipt.model_dump(mode="json", exclude_defaults=True)
