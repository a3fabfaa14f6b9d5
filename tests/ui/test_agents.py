import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE

import pytest
from PySide6.QtWidgets import QPlainTextEdit

from muniment.app.actions.library import records
from muniment.app.actions.review import dispositions
from muniment.app.actions.serving.grants import bearer_of
from muniment.app.agents.setup.clients import CLIENTS
from muniment.app.agents.setup.connection import carry_out, plan_connect
from muniment.app.keys.home import Home
from muniment.ui.pages.agents import FEATURE, connecting
from muniment.ui.places import Place
from tests.agents.clients import HANDSHAKE, request
from tests.bench import MUNIMENT


@pytest.fixture
def ui(bench, open_window):
    return open_window(bench.reviewer, [FEATURE])


def test_the_page_shows_what_an_agent_was_served_and_what_became_of_its_proposals(bench, ui):
    page = ui.go(Place.AGENTS)
    assert "No agent yet" in ui.text()
    bench.confirm("Never deploy on Friday", must_keep=True)
    dispositions.reject(bench.reviewer, [bench.propose("<b>Use MongoDB</b>")])
    packet = bench.packet()
    ui.notice()
    assert (page.agents.current.name, page.agents.current.proposals) == ("codex", {"confirmed": 1, "rejected": 1})
    assert [each.standing for each in page.proposals.values] == ["rejected", "confirmed"]
    assert [each.packet_id for each in page.served.values] == [packet.id]


def test_an_agent_is_granted_a_token_and_revoked_by_keyboard(bench, ui):
    page = ui.go(Place.AGENTS)
    ui.press("A")
    ui.type("cloud")
    ui.press("Tab")
    ui.type("shop, blog")
    ui.press(*["Tab"] * 6, "Space", "Ctrl+Return")
    ui.press("Return")
    token = ui.dialog.secret.text()
    ui.press("Space", "Return")
    assert (bearer_of(bench.workspace, token), page.agents.current.grant.scopes) == ("cloud", ("shop", "blog"))
    ui.press("R", "Ctrl+Return")
    assert (bearer_of(bench.workspace, token), page.grant.text()) == (None, "Revoked.")


def test_connecting_shows_the_diff_before_it_writes(ui, monkeypatch):
    monkeypatch.setattr(connecting, "probe", lambda launch: None)
    page = ui.go(Place.AGENTS)
    ui.press("C", "Return")
    assert '"muniment"' in ui.dialog.findChild(QPlainTextEdit).toPlainText()
    assert not (Path.home() / ".claude.json").exists()
    ui.press("Return")
    assert "plain text" in ui.text()
    assert [(each.name, each.last_contact) for each in page.agents.values] == [("claude-code", None)]


def test_a_client_of_another_workspace_is_not_shown_as_connected_here(ui, tmp_path):
    carry_out(plan_connect(CLIENTS["claude-code"], Home(tmp_path / "other")))
    ui.go(Place.AGENTS).refresh()
    ui.settle()
    assert "No agent yet" in ui.text()
    ui.press("Ctrl+PgDown")
    ui.press("Ctrl+PgDown")
    assert ui.page.clients.model().index(0, 1).data() == f"Connected to another workspace: {tmp_path / 'other'}"


def test_no_client_is_connected_to_a_sample(ui):
    ui.context.is_sample = True
    ui.go(Place.AGENTS)
    ui.press("C", "Return")
    assert "Not in the sample" in ui.text()


def test_eight_servers_proposing_a_hundred_each_with_the_window_open_leave_800(bench, ui, qtbot):
    page = ui.go(Place.AGENTS)

    def propose_a_hundred(agent):
        with subprocess.Popen([MUNIMENT, "mcp", "--agent", agent], stdin=PIPE, stdout=PIPE, text=True) as server:

            def ask(lines):
                print(lines, file=server.stdin, flush=True)
                return json.loads(server.stdout.readline())["result"]

            ask("\n".join(HANDSHAKE))
            claims = ({"content": f"Claim {number} of {agent}"} for number in range(100))
            results = [ask(request(1, "tools/call", name="propose", arguments=claim)) for claim in claims]
        return [json.loads(result["content"][0]["text"])["id"] for result in results]

    with ThreadPoolExecutor(8) as pool:
        running = [pool.submit(propose_a_hundred, f"agent-{number}") for number in range(8)]
        qtbot.waitUntil(lambda: all(each.done() for each in running), timeout=200_000)
    acknowledged = {receipt for each in running for receipt in each.result()}
    assert acknowledged == {
        each.id for each in records.list_records(bench.workspace, records.Listing(state="proposed"))
    }
    ui.notice()
    assert [each.proposals for each in page.agents.values] == [{"proposed": 100}] * 8
