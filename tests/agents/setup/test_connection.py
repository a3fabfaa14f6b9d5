import json
import os
import shlex
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from muniment.app.agents.setup import jsonc
from muniment.app.agents.setup.clients import CLIENTS
from muniment.app.agents.setup.configs import Hooks
from muniment.app.agents.setup.connection import (
    carry_out,
    connected_to,
    is_connected,
    lacks_hooks,
    plan_connect,
    plan_disconnect,
)
from muniment.app.agents.setup.editing import has_entries, with_entries, without_entries
from muniment.app.agents.setup.launch import Launch, windows_command
from muniment.app.keys.home import Home
from muniment.models.errors import BadInput, Refused

JSON_FILES = [
    None,
    "",
    "{}",
    "// Nothing yet",
    '{"theme":"dark","mcpServers":{"db":{"command":"x"}},"servers":{},"hooks":{"SessionStart":[]}}',
    '\ufeff{\r\n\t// Mine\r\n\t"url": "http://a/*b*/", // Why\r\n'
    '\t"mcpServers": { /* None */ },\r\n\t"名": [1,],\r\n}\r\n',
    '{\n    "hooks": {"SessionStart": [{"hooks": [{"command": "a"}]} // Keep\n]},\n    "version": 1\n}\n\n',
    '{"mcpServers": {"muniment": {"command": "mine"}}, "servers": {"muniment": {}},'
    ' "hooks": {"SessionStart": [{"hooks": [{"command": "a"}, {"command": "muniment hook"}]}]}}',
]
TOML_FILES = [
    None,
    "",
    'model = "o3"  # No final newline',
    "# Only a comment\n\n\n",
    '[mcp_servers.db]\ncommand = "x"\n\n[tui]\na = 1\n[mcp_servers.web]\ncommand = "y"\n',
    "\ufeff# Mine\r\n[mcp_servers]\r\ndb.command = 'x'\r\n",
    'mcp_servers = { db = { command = "x" } }  # Inline\n',
    '[mcp_servers.muniment]\ncommand = "mine"  # By hand\n\n[tui]\na = 1\n',
]
YAML_FILES = [
    None,
    "",
    "GOOSE_MODEL: o3  # No final newline",
    "# Only a comment\nextensions:\n\n\n",
    "extensions:  # Mine\n    # The shell\n    developer:\n        enabled: true\nGOOSE_MODE: auto\n",
    "\ufeff# Mine\r\nextensions: {db: {cmd: x}}\r\n名: 1\r\n",
    "---\nextensions: ~\n",
    "extensions:\n  muniment:\n    cmd: mine  # By hand\n\n    args:\n    - mcp\n  db: {}\n",
]


def configs(name):
    return CLIENTS[name].configs(Launch(Home.default(), name))


def connect(name, scope=None):
    carry_out(plan_connect(CLIENTS[name], Home.default(), scope))


def disconnect(name):
    carry_out(plan_disconnect(CLIENTS[name], Home.default()))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def everything():
    return {path: (path.is_file() and path.read_bytes(), path.stat().st_mode) for path in Path.home().rglob("*")}


@pytest.mark.parametrize("name", CLIENTS)
@pytest.mark.parametrize("sample", range(len(JSON_FILES)))
def test_connect_then_disconnect_leaves_every_byte_as_it_was(name, sample):
    for config in configs(name):
        text = {".json": JSON_FILES, ".toml": TOML_FILES, ".yaml": YAML_FILES}[config.path.suffix][sample]
        if text is not None:
            write(config.path, text)
    before = everything()
    connect(name)
    assert is_connected(CLIENTS[name], Home.default())
    assert plan_connect(CLIENTS[name], Home.default()).changed == []
    connect(name, scope="shop")
    disconnect(name)
    assert everything() == before


VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*,]}é\n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('k"/,'), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text('k"/,'), VALUES, max_size=4), st.sampled_from([None, 0, 2, "\t"]))
def test_any_json_keeps_its_meaning_and_gets_its_bytes_back(settings, indent):
    (config,) = configs("gemini")
    text = json.dumps(settings, indent=indent)
    connected, splices = with_entries(config, text)
    assert has_entries(config, connected)
    assert json.loads(connected).items() >= settings.items()
    assert without_entries(config, connected, splices) == text


def test_what_the_user_changes_while_connected_is_kept():
    (config,) = configs("gemini")
    write(config.path, '{\n  "theme": "dark" // Mine\n}\n')
    connect("gemini")
    write(config.path, config.path.read_text().replace('"theme"', '"new": 1,\n  "theme"'))
    disconnect("gemini")
    assert config.path.read_text() == '{\n  "new": 1,\n  "theme": "dark" // Mine\n}\n'


def test_entries_go_by_name_from_files_that_the_client_rewrote():
    toml_file, hooks_file = (config.path for config in configs("codex"))
    connect("codex")
    write(
        toml_file, toml_file.read_text().replace("command = ", "enabled = true\ncommand = ") + "[tui]\na = 1 # Mine\n"
    )
    hooks = json.loads(hooks_file.read_text())
    hooks["hooks"]["SessionStart"][0]["hooks"].append({"command": "mine"})
    write(hooks_file, json.dumps(hooks))
    disconnect("codex")
    assert tomllib.loads(toml_file.read_text()) == {"tui": {"a": 1}}
    assert "# Mine" in toml_file.read_text()
    assert jsonc.parse(hooks_file.read_text())["hooks"]["SessionStart"] == [{"hooks": [{"command": "mine"}]}]
    assert "muniment" not in hooks_file.read_text()


@pytest.mark.parametrize("inline", [False, True, None])
def test_an_entry_goes_by_name_from_yaml_that_the_client_rewrote(inline):
    (config,) = configs("goose")
    theirs = {"GOOSE_MODE": "auto", "extensions": {"db": {"args": ["a"]}, "web": {"enabled": True}}}
    write(config.path, yaml.safe_dump(theirs))
    connect("goose")
    write(config.path, yaml.safe_dump(yaml.safe_load(config.path.read_text()), default_flow_style=inline))
    disconnect("goose")
    assert yaml.safe_load(config.path.read_text()) == theirs


def test_broken_yaml_is_refused_without_quoting_its_line():
    write(configs("goose")[0].path, "GOOSE_MODE: auto\nKEY: invented-secret: x\n")
    with pytest.raises(BadInput, match="not valid YAML on line 2") as refusal:
        connect("goose")
    assert "invented" not in str(refusal.value)


def test_opencode_is_connected_in_the_file_that_it_already_has():
    commented = Path.home() / ".config/opencode/opencode.jsonc"
    write(commented, "// Mine\n{}")
    connect("opencode")
    entry = jsonc.parse(commented.read_text())["mcp"]["muniment"]
    assert (entry["type"], entry["command"][1:]) == ("local", ["mcp", "--agent", "opencode"])
    assert list(commented.parent.iterdir()) == [commented]


@pytest.mark.parametrize("broken", ['{"hooks": ', "[]", '{"hooks": {"SessionStart": 1}}'])
def test_one_unreadable_file_is_named_and_no_file_changes(broken):
    write(configs("claude-code")[1].path, broken)
    before = everything()
    with pytest.raises(BadInput, match=r"settings\.json cannot be edited"):
        connect("claude-code")
    assert everything() == before


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_linked_file_stays_a_link(tmp_path):
    link = configs("claude-code")[0].path
    write(tmp_path / "dotfiles.json", "{}")
    link.symlink_to(tmp_path / "dotfiles.json")
    connect("claude-code")
    assert link.is_symlink()
    assert "muniment" in (tmp_path / "dotfiles.json").read_text()


def test_the_packaged_claude_desktop_is_preferred_and_two_packages_are_not_guessed_between(tmp_path, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    plain = configs("claude-desktop")[0].path
    packaged, second = (tmp_path / f"Packages/Claude_{each}/LocalCache/Roaming/Claude" / plain.name for each in "ab")
    for path in (plain, packaged):
        write(path, "{}")
    connect("claude-desktop")
    assert ["muniment" in path.read_text() for path in (plain, packaged)] == [False, True]
    write(second, "{}")
    with pytest.raises(Refused, match=r"more than once.*Claude_a.*Claude_b"):
        connect("claude-desktop")


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR"),
        ("codex", "CODEX_HOME"),
        ("gemini", "GEMINI_CLI_HOME"),
        ("opencode", "XDG_CONFIG_HOME"),
        ("copilot", "COPILOT_HOME"),
        ("cline", "CLINE_DIR"),
    ],
)
def test_a_client_whose_folder_was_moved_is_connected_there(tmp_path, monkeypatch, name, variable):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    assert all(config.path.is_relative_to(tmp_path / "moved") for config in configs(name))


def test_on_macos_the_xdg_variables_of_a_shell_move_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    paths = Home.usual().path, configs("vscode")[0].path, configs("claude-desktop")[0].path
    assert all(path.is_relative_to(Path.home() / "Library" / "Application Support") for path in paths)


def test_a_hook_for_windows_never_begins_with_a_quote():
    command = windows_command([r"C:\Users\Dana O'Neil\muniment.exe", "hook", "--home", r"C:\R & D"])
    assert command == '''C:/Users/Dana" "O"'"Neil/muniment.exe hook --home "C:/R & D"'''
    assert shlex.split(command) == ["C:/Users/Dana O'Neil/muniment.exe", "hook", "--home", "C:/R & D"]


@pytest.mark.parametrize("name", CLIENTS)
def test_a_client_of_another_workspace_is_not_connected_to_this_one(tmp_path, name):
    client, ours, other = CLIENTS[name], Home.default(), Home(tmp_path / "other")
    assert connected_to(client, ours) is None
    carry_out(plan_connect(client, other))
    assert (connected_to(client, ours), is_connected(client, ours)) == (other, False)
    connect(name)
    assert (is_connected(client, ours), is_connected(client, other)) == (True, False)


def test_an_entry_that_names_no_workspace_serves_the_usual_one():
    write(configs("vscode")[0].path, '{"servers": {"muniment": {"command": "muniment"}}}')
    assert connected_to(CLIENTS["vscode"], Home.default()) == Home.usual() != Home.default()


def test_the_command_shows_its_diff_tries_the_server_and_writes_a_hook_that_runs(cli):
    server_file, hooks_file = (config.path for config in configs("claude-code"))
    write(server_file, '{\n  "apiKey": "sk-invented0123456789abcdef"\n}')
    shown = cli("connect", "Claude Code", "--dry-run").out
    assert ('+    "muniment"' in shown, "invented" in shown, hooks_file.exists()) == (True, False, False)
    done = cli("connect", "claude-code")
    assert (done.err, "plain text" in done.out) == ("", True)
    command = json.loads(hooks_file.read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    bare = {name: value for name, value in os.environ.items() if name != "MUNIMENT_HOME"}
    payload = b'{"hook_event_name": "SessionStart"}'
    assert b"End of packet" in subprocess.run(shlex.split(command), input=payload, env=bare, capture_output=True).stdout
    assert "is disconnected" in cli("disconnect", "claude-code").out
    assert "Choose from claude-code" in cli("connect", "emacs", status=1).err


def test_a_command_that_does_not_start_is_never_written(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(Launch, "program", str(tmp_path / "absent" / "muniment"))
    assert "did not answer" in cli("connect", "gemini", status=1).err
    assert not configs("gemini")[0].path.exists()


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini", "cursor"])
def test_connecting_again_adds_the_newer_hooks_and_leaves_the_first_as_it_was(name):
    client, home = CLIENTS[name], Home.default()
    parts = tuple(replace(each, events=each.events[:1]) if isinstance(each, Hooks) else each for each in client.parts)
    carry_out(plan_connect(replace(client, parts=parts), home))
    before = json.loads(configs(name)[-1].path.read_bytes())["hooks"]
    assert (is_connected(client, home), lacks_hooks(client, home)) == (True, True)
    connect(name)
    after = json.loads(configs(name)[-1].path.read_bytes())["hooks"]
    assert before.items() < after.items()
    assert not lacks_hooks(client, home)
    carry_out(plan_disconnect(client, home))
    assert not any(each.path.exists() for each in configs(name))
