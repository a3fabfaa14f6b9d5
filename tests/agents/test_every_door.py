"""Promises that must hold whichever way a text comes in or goes out."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.review import dispositions
from muniment.app.actions.workspace import Workspace
from muniment.app.agents.python import Agent
from muniment.models.errors import MunimentError
from tests.agents.clients import HANDSHAKE, request
from tests.agents.conftest import CLAUDE, context
from tests.support.forensics import holders
from tests.support.importing import adopt, write

DOORS = ("command", "file", "mcp", "return", "python")
COMMIT = "3f786850e387550fdab836ed7e6dc881de23001b"


@pytest.fixture(params=DOORS)
def enter(request, cli, agent, tmp_path):
    """Proposes through one door, and gives back all that the door said."""

    def enter(content, refused=False, **fields):
        claim, status = {"content": content, **fields}, int(refused)
        match request.param:
            case "command":
                return str(
                    cli("propose", content, *(f"--{name}={each}" for name, each in fields.items()), status=status)
                )
            case "file":
                return str(cli("import", write(tmp_path / "records.jsonl", [claim]), status=status))
            case "mcp":
                return agent()("propose", failed=refused, **claim)
            case "return":
                packet = cli.json("packet", "--purpose", "anything", "--recipient", "codex")["id"]
                file = write(tmp_path / "return.json", [{"packet_id": packet, "agent": "codex", "claims": [claim]}])
                return str(cli("return", file, status=status))
        with Agent("codex", folder=tmp_path) as codex:
            try:
                return str(codex.propose(**claim))
            except MunimentError as error:
                return str(error)

    return enter


def test_a_kind_is_folded_or_answered_with_the_list_and_never_silently_becomes_the_default(cli, enter, request):
    in_a_return = request.node.callspec.params["enter"] == "return"
    enter("Mind the replica", kind="Caution ")
    assert "is not one of fact, decision" in enter("Mind the cache", kind="gotcha", refused=not in_a_return)
    stored = {each["content"]: (each["kind"], each["flags"]) for each in cli.json("inbox")}
    assert stored.pop("Mind the cache", None) == (("fact", ["unknown_word"]) if in_a_return else None)
    assert stored == {"Mind the replica": ("caution", [])}


def test_a_password_reaches_no_page_of_any_file_and_a_commits_hash_survives(cli, enter):
    text = f"Since {COMMIT}, use postgres://app:zqxjwvk9pw@db/shop"
    assert "zqxjwvk" not in enter(text, evidence=text)
    (stored,) = cli.json("inbox")
    assert all(COMMIT in each for each in (stored["content"], stored["provenance"]["evidence"]))
    with Workspace.open() as workspace:
        assert (bool(holders(workspace, COMMIT)), holders(workspace, "zqxjwvk")) == (True, set())


def test_no_door_gives_an_agent_what_was_rejected_or_still_waits(bench, agent, hook, tmp_path):
    bench.confirm("Use Postgres for storage")
    rejected, waiting = bench.propose("Use MongoDB for storage"), bench.propose("Use CouchDB for storage")
    dispositions.reject(bench.reviewer, [rejected])
    codex, purpose = agent(), f"storage {rejected} {waiting}"
    with Agent("codex", folder=tmp_path) as python:
        served = [
            *(codex("get_packet", purpose=purpose, format=each) for each in ("text", "seed")),
            *(context(hook({**CLAUDE, "source": each})) for each in ("startup", "compact")),
            context(hook({**CLAUDE, "hook_event_name": "SubagentStart"})),
            python.get_packet(purpose).model_dump_json(),
            *(each.read_text(encoding="utf-8") for each in bench.workspace.home.path.glob("seeds/*/seed.md")),
        ]
    assert all("Postgres" in each and "MongoDB" not in each and "CouchDB" not in each for each in served)
    assert "MongoDB" not in codex("explain", id=rejected)
    assert "awaits review" in codex("explain", id=waiting)


def test_the_last_of_400_memories_is_served_if_it_is_a_caution_and_the_rest_are_counted(bench, agent, hook, tmp_path):
    rules = [f"- Helper {number} is in lib/part{number}.py" for number in range(399)]
    adopt(bench, tmp_path / "elsewhere" / "MEMORY.md", "\n".join([*rules, "- Never migrate on Fridays"]))
    for text in (agent().packet(), context(hook(CLAUDE))):
        assert "Never migrate on Fridays" in text
        assert f"Left out: {399 - text.count('] Helper')} " in text


def test_too_long_a_text_is_refused_alike_each_time_and_a_full_packet_stops_no_proposal(bench, agent):
    for number in range(3):
        bench.confirm(f"Rule {number}: " + "word " * 790, must_keep=True)
    codex = agent()
    assert codex.packet().startswith("INCOMPLETE")
    (refusal,) = {codex("propose", failed=True, content="x" * 6_000) for _ in range(3)}
    assert all(words in refusal for words in ("4,000", "will fail again unchanged"))
    assert codex.propose("x" * 4_000)["state"] == "proposed"


def test_a_proposal_waits_for_a_long_write_and_is_then_saved(bench, agent):
    codex = agent()
    proposing = threading.Thread(target=codex.propose, args=("Made during an import",))
    with bench.workspace.writing():
        proposing.start()
        proposing.join(0.2)
        assert proposing.is_alive()
    proposing.join()
    assert [each.content for each in inbox(bench.workspace)] == ["Made during an import"]


def test_a_forked_session_that_lost_the_hooks_text_can_ask_for_the_same(bench, agent, hook):
    bench.confirm("Never deploy on Friday", must_keep=True)
    pushed, pulled = context(hook({**CLAUDE, "source": "fork"})), agent("claude-code").packet()
    assert "Never deploy on Friday" in pulled
    assert pushed.splitlines()[:-1] == pulled.splitlines()[:-1]


def test_work_in_thirty_folders_leaves_nothing_in_the_repository(bench, agent, hook, git):
    repository = git("shop", "init")
    bench.confirm("Never deploy on Friday", must_keep=True)
    folders = {repository / f"part{number}" for number in range(30)}
    for folder in folders:
        folder.mkdir()
        assert "Friday" in context(hook({**CLAUDE, "source": "compact", "cwd": str(folder)}))
    codex = agent(folder=folder)
    codex.packet(format="seed")
    codex.propose("Found something")
    codex.leave()
    assert {each for each in repository.rglob("*") if ".git" not in each.parts} == folders
    assert list(Path.home().iterdir()) == []


def test_the_handshake_opens_no_store_loads_nothing_heavy_and_logs_nothing_to_stdout():
    script = """
import logging, sys
logging.basicConfig(level=logging.DEBUG)
from muniment.app.cli.root import run
run(["mcp", "--agent", "codex"])
print("imported", *sys.modules, file=sys.stderr)"""
    stdin = "\n".join([*HANDSHAKE, request(1, "tools/list"), ""])
    done = subprocess.run([sys.executable, "-c", script], input=stdin, capture_output=True, text=True, check=True)
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == [0, 1]
    logged, _, imported = done.stderr.rpartition("imported ")
    assert ("DEBUG" in logged, "mcp" in imported.split()) == (True, True)
    assert not {"sqlcipher3", "keyring", "PySide6", "onnxruntime", "numpy"} & set(imported.split())
