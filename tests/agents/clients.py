"""Real servers, and the official clients that talk to them."""

import json
import os
import re
import subprocess
from contextlib import asynccontextmanager, contextmanager
from itertools import count

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from muniment.app.agents.server import Reply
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


class Session:
    """A real `muniment mcp` process, spoken to a line at a time."""

    def __init__(self, *flags, folder=None, environment=None, program=(MUNIMENT,)):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self.process = subprocess.Popen([*program, "mcp", *flags], cwd=folder, env=environment, **pipes)
        self._numbers = count(1)
        self._greeted = False
        self._write(*HANDSHAKE)

    def send(self, tool, **arguments):
        self._write(request(next(self._numbers), "tools/call", name=tool, arguments=arguments))

    def greeted(self):
        """Wait for the answer to the handshake."""
        if not self._greeted:
            assert json.loads(self.process.stdout.readline())["id"] == 0
            self._greeted = True
        return self

    def receive(self):
        result = json.loads(self.greeted().process.stdout.readline())["result"]
        return Reply(result["content"][0]["text"], result["isError"])

    def call(self, tool, **arguments):
        self.send(tool, **arguments)
        return self.receive()

    def close(self):
        """End the input, and check that the process leaves well and has said nothing unasked."""
        if self.process.returncode is None:
            self.greeted().process.stdin.close()
            with self.process:
                assert self.process.stdout.read() == ""
            assert self.process.returncode == 0

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.process.kill()
        else:
            self.close()

    def _write(self, *lines):
        print(*lines, sep="\n", file=self.process.stdin, flush=True)
