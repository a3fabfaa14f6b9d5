"""This is an MCP session inside the resident service. Each message on the channel is one line of the protocol."""

import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Self, cast

import anyio
from anyio import AsyncFile, to_thread

from muniment.app.agents.resident.mcp_client import ACCEPTED, END
from muniment.app.agents.session import SessionOptions, serve_lines, server_for
from muniment.app.runtime.channel import Channel
from muniment.app.runtime.service import Request, Service
from muniment.models.errors import BadInput


def serve_session(service: Service, request: Request) -> None:
    """Flags that are wrong are not accepted. The client then parses them itself, and explains the mistake."""
    try:
        options = SessionOptions.parse(request.details["flags"])
    except BadInput:
        return
    server = server_for(options, options.starting_folder(request.folder, request.environment), service.resident)
    lines = cast(AsyncFile[str], _Lines(request.channel))
    request.channel.send_bytes(ACCEPTED)
    anyio.run(serve_lines, server, lines, lines)
    request.channel.send_bytes(END)


class _Lines:
    """This offers as much of a text file as the SDK's transport uses. The input ends when the client goes."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        with suppress(EOFError, OSError):
            if (line := await self._receive()) != END:
                return line.decode(errors="replace")
        raise StopAsyncIteration

    async def write(self, line: str) -> None:
        with suppress(OSError):
            self._channel.send_bytes(line.encode())

    async def flush(self) -> None:
        """Each line has been sent already."""

    async def _receive(self) -> bytes:
        if sys.platform == "win32":
            return await to_thread.run_sync(self._channel.recv_bytes)
        await anyio.wait_readable(cast(Connection, self._channel).fileno())
        return self._channel.recv_bytes()
