"""Serving one agent over standard input and output. Nothing is opened, or imported, before the first call needs it."""

import logging
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio
from mcp import stdio_server
from mcp.server import Server

from muniment.app.agents.drain_requests import Replies, Requests
from muniment.app.agents.roots import working_folder
from muniment.app.agents.server import Context, Reply, mcp_server

if TYPE_CHECKING:
    from muniment.app.agents.tool_handler import LocalToolHandler


def serve_stdio(agent: str, folder: Path, scope: str | None, max_bytes: int) -> None:
    handler: LocalToolHandler | None = None
    first_call = threading.Lock()

    async def locate(context: Context) -> None:
        nonlocal folder
        if handler is None:
            folder = await working_folder(context.session, folder)

    def answer(context: Context, tool: str, arguments: Mapping[str, Any]) -> Reply:
        nonlocal handler
        with first_call:
            if handler is None:
                handler = _start_handler(cleanup, folder, scope, max_bytes)
        return handler.answer(agent, tool, arguments)

    with ExitStack() as cleanup:
        anyio.run(_serve, mcp_server(answer, locate))


def _start_handler(cleanup: ExitStack, folder: Path, scope: str | None, max_bytes: int) -> "LocalToolHandler":
    from muniment.app.agents.lazy_workspace import LazyWorkspace
    from muniment.app.agents.tool_handler import LocalToolHandler
    from muniment.app.keys.home import Home
    from muniment.app.runtime.jobs import ESSENTIAL_JOBS
    from muniment.app.runtime.scheduler import running

    lazy_workspace = LazyWorkspace(Home.default())
    cleanup.enter_context(running(ESSENTIAL_JOBS, lazy_workspace.workspace, logging.getLogger("muniment").warning))
    return LocalToolHandler(lazy_workspace, folder, scope, max_bytes)


async def _serve(server: Server[Any]) -> None:
    unanswered: set[object] = set()
    async with stdio_server() as (incoming, outgoing):
        options = server.create_initialization_options()
        await server.run(Requests(incoming, unanswered), Replies(outgoing, unanswered), options)
