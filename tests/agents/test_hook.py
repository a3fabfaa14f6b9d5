import json
import re
import subprocess
from pathlib import Path

import pytest

from muniment.app.actions.packets.exposure import servings
from muniment.app.actions.review import dispositions
from muniment.app.agents.hosts import event_of
from tests.agents.conftest import CLAUDE, START, context
from tests.bench import MUNIMENT

CODEX = {**START, "transcript_path": None, "model": "gpt-5"}
GEMINI = {**START, "transcript_path": "/home/u/.gemini/tmp/s.json", "timestamp": "2026-05-03T10:00:00Z"}

VSCODE = {**GEMINI, "transcript_path": "/home/u/.config/Code/transcripts/s.jsonl", "source": "new"}
MOVED_CLAUDE = {**START, "transcript_path": "/home/u/work-config/projects/p/s.jsonl", "model": "another-vendors"}


@pytest.mark.parametrize(
    ("payload", "host"),
    [(CLAUDE, "claude-code"), (CODEX, "codex"), (GEMINI, "gemini"), (VSCODE, "vscode"), (MOVED_CLAUDE, "claude-code")],
)
def test_each_host_is_known_by_its_payload_and_gets_only_keys_that_it_knows(bench, hook, payload, host):
    bench.confirm("Never deploy on Friday", must_keep=True)
    output = hook(payload)
    assert output == {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context(output)}}
    assert "Never deploy on Friday" in context(output)
    assert [each.recipient for each in servings(bench.workspace)] == [host]


def test_cursor_gets_its_own_shape_for_its_own_folder(bench, hook, git):
    bench.confirm("Shop rule", scope="shop", must_keep=True)
    output = hook(
        {"conversation_id": "c", "hook_event_name": "sessionStart", "workspace_roots": [str(git("shop", "init"))]}
    )
    assert list(output) == ["additional_context"]
    assert "Shop rule" in output["additional_context"]


def test_cursors_root_on_windows_is_a_path_with_a_drive():
    assert event_of({"conversation_id": "c", "workspace_roots": ["/c:/shop"]}, Path()).folder == Path("c:/shop")


def test_the_person_is_told_in_one_line_and_only_when_something_needs_them(bench, hook):
    bench.propose("Dates are parsed in lib/dates.py")
    assert "systemMessage" not in hook(CLAUDE)
    for number in range(5):
        bench.propose(f"Never touch table {number}", kind="caution")
    assert hook(CLAUDE)["systemMessage"] == "Muniment: 5 items need you. Open it, or run `muniment inbox`."
    subagent = hook({**CLAUDE, "hook_event_name": "SubagentStart"})
    assert (subagent["hookSpecificOutput"]["hookEventName"], "systemMessage" in subagent) == ("SubagentStart", False)


def test_after_compaction_a_seed_brings_back_rules_and_what_was_ruled_out(bench, hook, git):
    bench.confirm("Never deploy on Friday", must_keep=True)
    dispositions.reject(bench.reviewer, [bench.propose("Move to GraphQL")], ruled_out=True)
    repository = git("shop", "init")
    seed = context(hook({**CLAUDE, "source": "compact", "cwd": str(repository)}))
    (file,) = (bench.workspace.home.path / "seeds").rglob("seed.md")
    assert file.parent.name in seed
    assert "Never deploy on Friday" in seed
    assert re.search(r"## Ruled out\n.*Move to GraphQL", seed)
    assert all(words in file.read_text(encoding="utf-8") for words in ("Never deploy on Friday", "GraphQL"))
    assert [each.name for each in repository.iterdir()] == [".git"]


def test_a_packet_too_long_for_the_channel_says_so_and_keeps_its_closing_line(bench, hook):
    for number in range(14):
        bench.confirm(f"Rule {number}: " + "internationalisation " * 48, must_keep=True)
    output = hook(CLAUDE)
    assert len(context(output).encode()) <= 9_000
    assert context(output).startswith("INCOMPLETE")
    closing = rf"End of packet p-[0-9a-f]+, {context(output).count('] Rule')} items,"
    assert re.match(closing, context(output).splitlines()[-1])
    assert "did not fit" in output["systemMessage"]


def test_what_a_client_loads_from_its_own_files_is_not_sent_to_it_again(cli, hook, tmp_path):
    (tmp_path / "CLAUDE.md").write_text("- Never deploy on a Friday afternoon.\n")
    cli("import", tmp_path / "CLAUDE.md", "--adopt", *cli.unlock)
    assert ["Friday" in context(hook(each)) for each in (CLAUDE, CODEX)] == [False, True]


def test_events_that_take_no_context_issue_no_packet(bench, hook):
    assert [hook({**CLAUDE, "hook_event_name": each}) for each in ("PreCompact", "Stop")] == [{}, {}]
    assert servings(bench.workspace) == []


def test_without_a_workspace_both_agent_and_person_are_told(hook):
    output = hook(CLAUDE)
    assert "no workspace" in context(output)
    assert "no workspace" in output["systemMessage"]


@pytest.mark.parametrize(
    ("stdin", "arguments"), [(b"", []), (b"\xff{", []), (b"[]", []), (b"{}", ["--agent"]), (b"{}", ["--no-such-flag"])]
)
def test_the_hook_exits_0_whatever_it_is_given(stdin, arguments):
    done = subprocess.run([MUNIMENT, "hook", *arguments], input=stdin, capture_output=True, check=False)
    assert (done.returncode, done.stdout.strip()) == (0, b"{}")


def test_the_hook_imports_nothing_heavy(bench, monkeypatch):
    bench.confirm("Đà Nẵng → ✅", must_keep=True)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = subprocess.run([MUNIMENT, "hook"], input=json.dumps(CLAUDE).encode(), capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "Đà Nẵng → ✅" in context(json.loads(done.stdout))
    assert "pydantic" in imported
    assert not imported & {"typer", "mcp", "PySide6", "sqlalchemy", "numpy", "onnxruntime"}
