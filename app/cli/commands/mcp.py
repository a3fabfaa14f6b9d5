from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from muniment.app.cli.options import Scope
from muniment.models.packets.grant import CHANNEL_BYTES


def command(
    agent: Annotated[str, Option(help="The name under which it reads and proposes.")],
    scope: Scope = None,
    folder: Annotated[Path | None, Option(help="Where the agent works. Its repository names the project.")] = None,
    max_bytes: Annotated[int, Option(min=1_000, help="The longest reply.")] = CHANNEL_BYTES,
    stands_in_for: Annotated[
        Literal["memory-server"] | None, Option("--as", help="Offer the reference MCP memory server's tools instead.")
    ] = None,
) -> None:
    """Serve one agent over MCP on stdin and stdout. `muniment connect` sets a client up to run this."""
    from muniment.app.agents.session import SessionOptions
    from muniment.app.agents.stdio import serve_stdio

    flags = {"agent": agent, "scope": scope, "folder": folder, "max_bytes": max_bytes, "as": stands_in_for}
    serve_stdio(SessionOptions.parse(flags))
