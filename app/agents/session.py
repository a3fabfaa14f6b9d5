"""This module builds one agent's MCP session, which is the same in the service and in a process of its own."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from anyio import AsyncFile
from mcp import stdio_server, types
from mcp.server import Server
from pydantic import ConfigDict, Field

from muniment.app.agents.drain_requests import Replies, Requests
from muniment.app.agents.dropins.graph_tools import MEMORY_SERVER
from muniment.app.agents.roots import working_folder
from muniment.app.agents.server import OWN_TOOLS, Context, Reply, mcp_server
from muniment.models.fields import ActorName, Scope
from muniment.models.packets.grant import CHANNEL_BYTES
from muniment.models.value import Value

if TYPE_CHECKING:
    from muniment.app.agents.tool_handler import LocalToolHandler
    from muniment.app.runtime.lazy_workspace import LazyWorkspace


class SessionOptions(Value):
    """These are the flags of `muniment mcp`. A field is named like its flag, with underscores."""

    model_config = ConfigDict(extra="forbid")

    agent: ActorName
    scope: Scope | None = None
    folder: Path | None = None
    max_bytes: int = Field(CHANNEL_BYTES, ge=1_000)
    stands_in_for: Literal["memory-server"] | None = Field(None, alias="as")

    def starting_folder(self, current: Path, environment: Mapping[str, str]) -> Path:
        """A client with no folder open passes its variable unexpanded, so `folder` may name nothing."""
        if self.folder and (current / self.folder).is_dir():
            return current / self.folder
        return current / environment.get("CLAUDE_PROJECT_DIR", "")


def server_for(options: SessionOptions, folder: Path, lazy_workspace: "Callable[[], LazyWorkspace]") -> Server[Any]:
    """Build a session's server. It opens and imports nothing before the first call needs it."""
    handler: LocalToolHandler | None = None
    first_call = threading.Lock()

    async def locate(context: Context, call: types.InputResponseRequestParams) -> types.InputRequiredResult | None:
        nonlocal folder
        found = folder if handler else await working_folder(context, call, folder)
        if not isinstance(found, Path):
            return found
        folder = found
        return None

    def answer(context: Context, tool: str, arguments: Mapping[str, Any]) -> Reply:
        nonlocal handler
        with first_call:
            if handler is None:
                from muniment.app.agents import tool_handler

                handler = tool_handler.LocalToolHandler(lazy_workspace(), folder, options.scope, options.max_bytes)
        return handler.answer(options.agent, tool, arguments)

    return mcp_server(answer, locate, MEMORY_SERVER if options.stands_in_for else OWN_TOOLS)


async def serve_lines(
    server: Server[Any], reader: AsyncFile[str] | None = None, writer: AsyncFile[str] | None = None
) -> None:
    """Serve one message a line, by default over standard input and output, until the input ends."""
    unanswered: set[object] = set()
    async with stdio_server(reader, writer) as (incoming, outgoing):
        options = server.create_initialization_options()
        await server.run(Requests(incoming, unanswered), Replies(outgoing, unanswered), options)
