"""Trying the configured command as a client would run it."""

import os
import subprocess
from pathlib import Path

import anyio

from muniment.app.actions.explain import UNKNOWN_ID
from muniment.app.agents.setup.clients import Launch
from muniment.models.errors import Unavailable

_SECONDS = 30


def probe(launch: Launch) -> str | None:
    """Raises if the server does not start. Otherwise, what keeps it from the workspace, if anything does."""
    try:
        answer = anyio.run(_ask, launch)
    except Exception as error:  # Whatever the process or the SDK's task groups raise means the same to a person.
        command = subprocess.list2cmdline([launch.program, *launch.arguments])
        raise Unavailable(
            f"`{command}` did not answer as an MCP server ({type(error).__name__}). Nothing was changed.",
            "Run it in a terminal to see why.",
        ) from None
    return None if UNKNOWN_ID in answer else answer.removeprefix("Muniment: ")


async def _ask(launch: Launch) -> str:
    """Explaining an id that cannot exist opens the keys, the database and the grant, and writes nothing."""
    from mcp import Client, StdioServerParameters, stdio_client  # A second of imports, which the window must not pay.
    from mcp.types import TextContent

    server = StdioServerParameters(
        command=launch.program, args=launch.arguments, env=launch.environment, cwd=Path.home()
    )
    with anyio.fail_after(_SECONDS), Path(os.devnull).open("w") as quiet:
        async with Client(stdio_client(server, errlog=quiet)) as client:
            reply = await client.call_tool("explain", {"id": "m-0"})
    return "".join(block.text for block in reply.content if isinstance(block, TextContent))
