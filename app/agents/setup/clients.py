"""Where each client keeps its configuration, and what Muniment puts there."""

import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_config_path

from muniment.app.agents.setup.entries import Entry, HookEntry, ServerEntry
from muniment.app.agents.setup.launch import SESSION_BUS, Launch
from muniment.models.errors import BadInput, Refused

_HOOK_SECONDS = 20
_ALIASES = {"claude": "claude-code", "gemini-cli": "gemini", "codex-cli": "codex", "vs-code": "vscode"}


@dataclass(frozen=True)
class Config:
    path: Path
    entries: tuple[Entry, ...]
    required: Mapping[str, object] = field(default_factory=dict)
    """Top-level keys without which the client ignores the file."""


@dataclass(frozen=True)
class Client:
    name: str
    """Also the name of its agent."""
    title: str
    configs: Callable[[Launch], tuple[Config, ...]]
    next_step: str
    compacts: bool = False
    """Its hook runs again after compaction, and so writes seed files."""
    greets: bool = False
    """Its hook runs only at the start of a session."""
    passes_bus: bool = True
    """It is known to give a server the address of Linux's session bus."""

    @property
    def served(self) -> str:
        if self.compacts:
            return "At the start, after compaction, in subagents, and when it asks"
        return "At the start, and when it asks" if self.greets else "When it asks"


def client_named(name: str) -> Client:
    folded = re.sub(r"[\s_]+", "-", name.strip().lower())
    if client := CLIENTS.get(_ALIASES.get(folded, folded)):
        return client
    raise BadInput(f"{name[:40]!r} is not a client that Muniment can set up.", f"Choose from {', '.join(CLIENTS)}.")


def _claude_code(launch: Launch) -> tuple[Config, ...]:
    """Cursor runs these hooks too, and drops one whose command equals its own, so neither names its agent."""
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    server = ServerEntry("mcpServers", {"type": "stdio", **launch.server()})
    return (
        Config(Path(moved or Path.home(), ".claude.json"), (server,)),
        Config(Path(moved or Path.home() / ".claude", "settings.json"), _hooks(launch.hook())),
    )


def _codex(launch: Launch) -> tuple[Config, ...]:
    folder = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    inherited = {"env_vars": [SESSION_BUS, "XDG_RUNTIME_DIR"]} if sys.platform == "linux" else {}
    timeout = {"startup_timeout_sec": 30}  # Its own 10 is short for a first start from a cold disk.
    return (
        Config(folder / "config.toml", (ServerEntry("mcp_servers", launch.server() | inherited | timeout),)),
        Config(folder / "hooks.json", _hooks(launch.hook("--agent", launch.agent))),
    )


def _gemini(launch: Launch) -> tuple[Config, ...]:
    handler = {"type": "command", "command": launch.hook("--agent", launch.agent), "timeout": _HOOK_SECONDS * 1000}
    entries = ServerEntry("mcpServers", launch.server()), HookEntry("SessionStart", handler, grouped=True)
    return (Config(Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini", "settings.json"), entries),)


def _cursor(launch: Launch) -> tuple[Config, ...]:
    folder = Path.home() / ".cursor"
    server = ServerEntry("mcpServers", {"type": "stdio", **launch.server("--folder", "${workspaceFolder}")})
    hook = HookEntry("sessionStart", {"command": launch.hook()}, grouped=False)
    return Config(folder / "mcp.json", (server,)), Config(folder / "hooks.json", (hook,), {"version": 1})


def _vscode(launch: Launch) -> tuple[Config, ...]:
    """With no folder open, VS Code refuses `${workspaceFolder}`. The server asks it for its roots instead."""
    server = ServerEntry("servers", {"type": "stdio", **launch.server()})
    return (Config(_settings_of("Code") / "User" / "mcp.json", (server,)),)


def _claude_desktop(launch: Launch) -> tuple[Config, ...]:
    """The packaged Windows app reads its own copy of the roaming folder."""
    local = os.environ.get("LOCALAPPDATA")
    packaged = sorted(Path(local).glob("Packages/Claude_*/LocalCache/Roaming/Claude")) if local else []
    if len(packaged) > 1:
        raise Refused(
            f"Claude Desktop is installed more than once: {', '.join(map(str, packaged))}.",
            "Remove the copy that you do not use, or add `muniment mcp --agent claude-desktop` to its file by hand.",
        )
    folder = packaged[0] if packaged else _settings_of("Claude")
    return (Config(folder / "claude_desktop_config.json", (ServerEntry("mcpServers", launch.server()),)),)


def _hooks(command: str) -> tuple[Entry, ...]:
    handler = {"type": "command", "command": command, "timeout": _HOOK_SECONDS}
    return tuple(HookEntry(event, handler, grouped=True) for event in ("SessionStart", "SubagentStart"))


def _settings_of(application: str) -> Path:
    if sys.platform == "darwin":  # There platformdirs heeds XDG_CONFIG_HOME, and these applications do not.
        return Path.home() / "Library" / "Application Support" / application
    return user_config_path(application, appauthor=False, roaming=True)


CLIENTS = {
    client.name: client
    for client in (
        Client("claude-code", "Claude Code", _claude_code, "Start a new session.", compacts=True),
        Client("codex", "Codex", _codex, "Start a new session, and trust the two hooks under /hooks.", compacts=True),
        Client("gemini", "Gemini CLI", _gemini, "Start a new session.", greets=True),
        Client("cursor", "Cursor", _cursor, "Restart Cursor.", greets=True, passes_bus=False),
        Client("claude-desktop", "Claude Desktop", _claude_desktop, "Quit it, and open it again.", passes_bus=False),
        Client("vscode", "VS Code", _vscode, "Run MCP: List Servers, and start muniment."),
    )
}
