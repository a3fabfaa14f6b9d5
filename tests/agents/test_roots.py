import asyncio
import json
import nturl2path
import os
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters, types

from muniment.app.agents.setup import locations
from tests.agents.clients import call
from tests.bench import MUNIMENT


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_a_server_started_in_the_home_folder_works_in_the_project_that_its_client_has_open(bench, git, mode):
    repository = git("my shop", "init")

    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=repository.as_uri())])

    async def propose():
        arguments = ["mcp", "--agent", "vscode"]
        server = StdioServerParameters(command=MUNIMENT, args=arguments, env=dict(os.environ), cwd=Path.home())
        async with Client(server, mode=mode, list_roots_callback=roots) as client:
            return json.loads(await call(client, "propose", content="Use SQLite"))["id"]

    assert bench.show(asyncio.run(propose())).scope == "my shop"


def test_a_windows_drive_is_read_from_the_uri_that_vs_code_writes(monkeypatch):
    monkeypatch.setattr(locations, "url2pathname", nturl2path.url2pathname)
    assert str(locations.path_of_uri("file:///c%3A/my%20shop")) == r"C:\my shop"
