"""Real servers, and the official clients that talk to them."""

import json
import os
import re
import subprocess
from contextlib import asynccontextmanager, contextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.bench import MUNIMENT


def over_stdio(agent, **options):
    arguments = ["mcp", "--agent", agent, "--scope", "shop"]
    return Client(StdioServerParameters(command=MUNIMENT, args=arguments, env=dict(os.environ)), **options)


@asynccontextmanager
async def over_http(url, token, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    (block,) = result.content
    assert (result.is_error, result.structured_content) == (False, None), block.text
    return block.text


@contextmanager
def serving(*arguments):
    """Yields the URL."""
    with subprocess.Popen([MUNIMENT, "serve", "--port", "0", *arguments], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.terminate()


def request(number, method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}, ensure_ascii=False)


HANDSHAKE = (
    request(
        0, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "test", "version": "1"}
    ),
    json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}),
)
