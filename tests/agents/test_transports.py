import asyncio
import json
import os
import re
import socket
import subprocess
from contextlib import ExitStack, nullcontext
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest

from muniment.app.actions.library import records
from muniment.app.actions.packets.loops import loops
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.grant import set_grant
from muniment.app.runtime.service_files import SWITCH
from tests.agents.clients import HANDSHAKE, call, over_http, over_stdio, request, serving
from tests.bench import MUNIMENT, PASSPHRASE
from tests.support.npm import npm_install


def token_for(bench, agent):
    return set_grant(bench.reviewer, agent, {"scopes": ["shop"]}, new_token=True).token


def assert_closed(bench, packet_id, before, after):
    assert ("Never deploy on Friday" in before, "Never deploy on Friday" in after) == (False, True)
    assert [loop.packet_id for loop in loops(bench.workspace) if loop.closed] == [packet_id]


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_python_client_runs_the_loop_and_twenty_parallel_calls_leave_twenty(bench, transport):
    async def run(url):
        def connect(agent, mode):
            return over_http(url, token_for(bench, agent), mode=mode) if url else over_stdio(agent, mode=mode)

        async with connect("codex", "auto") as worker, connect("gemini", "legacy") as reader:
            packet_id = re.search(r"End of packet ([\w-]+)", await call(worker, "get_packet", purpose="deploy"))[1]
            claims = json.dumps([{"content": "Never deploy on Friday", "kind": "Caution"}])
            (receipt,) = json.loads(await call(worker, "submit_return", packet_id=packet_id, claims=claims))
            before = await call(reader, "get_packet", purpose="deploy")
            dispositions.promote(bench.reviewer, [receipt["id"]])
            assert_closed(bench, packet_id, before, await call(reader, "get_packet", purpose="deploy"))
            await asyncio.gather(*(call(worker, "propose", content=f"Claim {number}") for number in range(20)))

    with serving() if transport == "http" else nullcontext() as url:
        asyncio.run(run(url))
    waiting = records.list_records(bench.workspace, records.Listing(state="proposed"))
    assert [(each.provenance.author, each.scope) for each in waiting] == [("agent:codex", "shop")] * 20


@pytest.fixture
def typescript_sdk(request):
    return npm_install(request, "@modelcontextprotocol/sdk@1")


def test_the_typescript_client_runs_the_loop_over_both_transports(bench, typescript_sdk, tmp_path):
    (tmp_path / "passphrase").write_text(PASSPHRASE)
    promote = [MUNIMENT, "promote", "--passphrase-file", str(tmp_path / "passphrase")]
    with serving() as url:
        http = {"url": url, "token": token_for(bench, "cloud")}
        stdio = {"command": MUNIMENT, "args": ["mcp", "--agent", "codex", "--scope", "shop"]}
        plan = {"sdk": str(typescript_sdk), "agents": [http, stdio], "promote": promote}
        script = Path(__file__).with_name("loop.mjs")
        rounds = json.loads(
            subprocess.run(["node", script, json.dumps(plan)], stdout=subprocess.PIPE, check=True).stdout
        )
    assert [(each["claim"] in each["before"], each["claim"] in each["after"]) for each in rounds] == [(False, True)] * 2
    assert {loop.packet_id for loop in loops(bench.workspace) if loop.closed} == {each["packetId"] for each in rounds}


def test_http_wants_a_current_token_its_own_host_and_no_foreign_origin(bench):
    token = token_for(bench, "cloud")
    with serving("--allowed-host", "memory.example.org") as url, httpx2.Client(trust_env=False) as http:

        def status(**headers):
            usual = {
                "Authorization": f"Bearer {token}",
                "Content-Type": "application/json",
                "Accept": "application/json",
            }
            return http.post(url, content=HANDSHAKE[0], headers=usual | headers).status_code

        assert url.startswith("http://127.0.0.1:")
        assert [status(), status(Host="memory.example.org")] == [200, 200]
        assert [status(Authorization=each) for each in ("", "Bearer mun_wrong", f"Basic {token}")] == [401] * 3
        assert [status(Origin="https://other.example.org"), status(Host="other.example.org")] == [403, 421]
        set_grant(bench.reviewer, "cloud", {}, revoke=True)
        assert status() == 401


def test_idle_connections_give_way_to_a_valid_call(bench):
    async def propose(url):
        async with over_http(url, token_for(bench, "cloud")) as client:
            return json.loads(await call(client, "propose", content="A claim"))

    with serving() as url, ExitStack() as held:
        address = ("127.0.0.1", urlsplit(url).port)
        idle = [held.enter_context(socket.create_connection(address, timeout=30)) for _ in range(300)]
        assert asyncio.run(propose(url))["state"] == "proposed"
        assert idle[0].recv(1) == b""


def test_stdio_is_utf8_protocol_alone_and_answers_every_request_before_it_exits(bench, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    lines = [
        *HANDSHAKE,
        request(1, "tools/call", name="propose", arguments={"content": "Đà Nẵng → ✅"}),
        request(2, "tools/call", name="promote", arguments={}),
    ]
    stdin = "\n".join([*lines, ""]).encode()
    done = subprocess.run([MUNIMENT, "mcp", "--agent", "codex"], input=stdin, capture_output=True, check=True)
    replies = {(reply := json.loads(line))["id"]: reply for line in done.stdout.splitlines()}
    assert bench.show(json.loads(replies[1]["result"]["content"][0]["text"])["id"]).content == "Đà Nẵng → ✅"
    assert "no such tool" in replies[2]["error"]["message"]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert ("mcp" in imported) == (os.environ.get(SWITCH) == "off")
    assert not imported & {"PySide6", "onnxruntime", "muniment.app.keys.vault"}
