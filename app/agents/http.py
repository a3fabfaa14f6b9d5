"""This module serves agents over streamable HTTP. It keeps no sessions: every request proves its agent with a token."""

import signal
import socket
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import uvicorn
from anyio import to_thread
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from muniment.app.actions.serving.grants import bearer_of
from muniment.app.actions.team.sync import has_mirror, sync
from muniment.app.agents.idle_connections import BACKLOG, IdleDroppingProtocol
from muniment.app.agents.server import Context, Reply, mcp_server
from muniment.app.agents.tool_handler import ToolHandler
from muniment.app.keys.home import Home
from muniment.app.runtime.jobs import JOBS
from muniment.app.runtime.lazy_workspace import LazyWorkspace
from muniment.app.runtime.scheduler import running
from muniment.models.errors import MunimentError, Unavailable

_AGENT = "muniment.agent"
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


def serve_http(host: str, port: int, allowed_hosts: Sequence[str], max_bytes: int, say: Callable[[str], None]) -> None:
    """Serve until the process is interrupted."""
    handler = ToolHandler(LazyWorkspace(Home.default()), max_bytes)
    workspace = handler.lazy_workspace.workspace()
    named = f"[{host}]" if ":" in host else host

    def answer(context: Context, tool: str, arguments: Mapping[str, Any]) -> Reply:
        assert context.request is not None
        return handler.answer(context.request.scope[_AGENT], tool, arguments)

    app = mcp_server(answer).streamable_http_app(
        stateless_http=True, json_response=True, transport_security=_hosts_and_origins(named, allowed_hosts)
    )
    guarded = _requiring_a_token(app, handler.lazy_workspace)
    config = uvicorn.Config(
        guarded, http=IdleDroppingProtocol, backlog=BACKLOG, log_level="warning", ws="none", timeout_graceful_shutdown=3
    )
    with _listening(host, port) as listener, running(JOBS, handler.lazy_workspace.workspace, say):
        with suppress(MunimentError, OSError):  # Tokens must be known before any request. The job reports failure.
            if has_mirror(workspace):
                sync(workspace)
        say(f"Serving MCP at http://{named}:{listener.getsockname()[1]}/mcp")
        if named not in _LOOPBACK:
            say("This is plain HTTP: tokens and packets can be read on the network unless a TLS proxy is in front.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # A container is stopped so, and must sync first.
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {host}, port {port}: {error.strerror}.", "Choose another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each reply's body waits 40 ms for an ACK.
    return listener


def _hosts_and_origins(host: str, allowed: Sequence[str]) -> TransportSecuritySettings:
    """List the names that may be used, so that no web page can reach the server by rebinding its own."""
    hosts = [name + port for name in (*_LOOPBACK, host, *allowed) for port in ("", ":*")]
    origins = [f"{scheme}://{each}" for each in hosts for scheme in ("http", "https")]
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)


def _requiring_a_token(app: ASGIApp, lazy_workspace: LazyWorkspace) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        try:
            agent = await to_thread.run_sync(lambda: bearer_of(lazy_workspace.workspace(), token.strip()))
        except MunimentError as error:
            return await _refusal(503, "unavailable", f"Not saved, and nothing read. {error}")(scope, receive, send)
        if agent is None or scheme.lower() != "bearer":
            why = "Send a current token from `muniment grant AGENT --token`, as a Bearer token."
            return await _refusal(401, "invalid_token", why)(scope, receive, send)
        return await app({**scope, _AGENT: agent}, receive, send)

    return guarded


def _refusal(status: int, error: str, why: str) -> JSONResponse:
    challenge = {"WWW-Authenticate": 'Bearer realm="muniment"'} if status == 401 else None
    return JSONResponse({"error": error, "error_description": why}, status, challenge)
