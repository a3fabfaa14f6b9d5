from typing import Annotated

from typer import Option

from muniment.app.cli.output import complain
from muniment.models.packets.grant import CHANNEL_BYTES


def command(
    port: Annotated[int, Option(min=0, max=65_535, help="With 0, any free one.")] = 8765,
    host: Annotated[str, Option(help="The address to listen on. Beyond loopback, put TLS in front.")] = "127.0.0.1",
    allowed_host: Annotated[
        list[str] | None, Option(help="A name that a proxy passes as Host. May be repeated.")
    ] = None,
    max_bytes: Annotated[int, Option(min=1_000, help="The longest reply.")] = CHANNEL_BYTES,
) -> None:
    """Serve agents over MCP's streamable HTTP, at /mcp. Each needs a token from `muniment grant AGENT --token`."""
    from muniment.app.agents.http import serve_http

    serve_http(host, port, allowed_host or [], max_bytes, complain)
