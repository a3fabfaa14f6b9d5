"""This module tries the configured command as a client would run it."""

import os
import subprocess
from pathlib import Path

import anyio

from muniment.app.actions.serving.explain import UNKNOWN_ID
from muniment.app.agents.setup.clients import CLIENTS
from muniment.app.agents.setup.launch import SESSION_BUS, Launch
from muniment.app.keys.device import load_marker
from muniment.app.runtime.service_files import SWITCH
from muniment.models.errors import Unavailable

_SECONDS = 30


def probe(launch: Launch) -> str | None:
    """Return what keeps the server from the workspace, if anything does. Raise if it does not start."""
    try:
        answer = anyio.run(_ask, launch)
    except Exception as error:  # Whatever the process or the SDK's task groups raise means the same to a person.
        command = subprocess.list2cmdline([launch.program, *launch.arguments])
        raise Unavailable(
            f"`{command}` did not answer as an MCP server ({type(error).__name__}). Nothing was changed.",
            "Run it in a terminal to see why.",
        ) from None
    return _bus_warning(launch) if UNKNOWN_ID in answer else answer.removeprefix("Muniment: ")


def _bus_warning(launch: Launch) -> str | None:
    client = CLIENTS[launch.agent]
    unwritten = SESSION_BUS in os.environ and SESSION_BUS not in launch.environment
    if unwritten and not client.passes_bus and load_marker(launch.home).keyring_entry:
        return (
            f"{client.title} may not pass on {SESSION_BUS}, by which the keyring is found, and here it changes at "
            "each login. If its agent finds no keyring, keep the keys in a file: `muniment recover --no-keyring`."
        )
    return None


async def _ask(launch: Launch) -> str:
    """Explaining an id that cannot exist opens the keys, the database and the grant, and writes nothing."""
    from mcp import Client, StdioServerParameters, stdio_client  # A second of imports, which the window must not pay.
    from mcp.types import TextContent

    bus = {name: value for name, value in os.environ.items() if name == SESSION_BUS}
    environment = bus | launch.environment | {SWITCH: "off"}  # A running service would hide a missing keyring.
    server = StdioServerParameters(command=launch.program, args=launch.arguments, env=environment, cwd=Path.home())
    with anyio.fail_after(_SECONDS), Path(os.devnull).open("w") as quiet:
        async with Client(stdio_client(server, errlog=quiet)) as client:
            reply = await client.call_tool("explain", {"id": "m-0"})
    return "".join(block.text for block in reply.content if isinstance(block, TextContent))
