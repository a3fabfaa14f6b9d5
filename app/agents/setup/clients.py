"""Where each client keeps its configuration, and what Muniment puts there."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_config_path

from muniment.app.agents.setup.entries import Entry, HookEntry, ServerEntry
from muniment.app.keys.home import Home
from muniment.models.errors import BadInput, Refused

_HOOK_SECONDS = 20
_SESSION_BUS = "DBUS_SESSION_BUS_ADDRESS"
_ALIASES = {"claude": "claude-code", "gemini-cli": "gemini", "codex-cli": "codex", "vs-code": "vscode"}


@dataclass(frozen=True)
class Launch:
    """How a client is to start us. Clients pass on little of the environment, so nothing is left to it."""

    home: Home
    agent: str
    scope: str | None = None

    @property
    def program(self) -> str:
        if getattr(sys, "frozen", False):
            return sys.executable
        started = Path(sys.argv[0]).absolute()
        name = "muniment.exe" if os.name == "nt" else "muniment"
        return str(started if started.name == name else Path(sysconfig.get_path("scripts"), name))

    @property
    def arguments(self) -> list[str]:
        return ["mcp", "--agent", self.agent, *self._scoped]

    @property
    def environment(self) -> dict[str, str]:
        """Linux finds the keyring by the session bus. Only an address that outlives this login is worth writing."""
        bus = os.environ.get(_SESSION_BUS, "")
        lasting = {_SESSION_BUS: bus} if re.fullmatch(r"unix:path=/run/user/\d+/bus", bus) else {}
        return {"MUNIMENT_HOME": str(self.home.path), **lasting}

    def server(self, *more: str) -> dict[str, object]:
        return {"command": self.program, "args": [*self.arguments, *more], "env": self.environment}

    def hook(self, *more: str) -> str:
        words = [self.program, "hook", "--home", str(self.home.path), *more, *self._scoped]
        return subprocess.list2cmdline(words).replace("\\", "/") if os.name == "nt" else shlex.join(words)

    @property
    def _scoped(self) -> list[str]:
        return ["--scope", self.scope] if self.scope else []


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
    inherited = {"env_vars": [_SESSION_BUS, "XDG_RUNTIME_DIR"]} if sys.platform == "linux" else {}
    return (
        Config(folder / "config.toml", (ServerEntry("mcp_servers", launch.server() | inherited),)),
        Config(folder / "hooks.json", _hooks(launch.hook("--agent", launch.agent))),
    )


def _gemini(launch: Launch) -> tuple[Config, ...]:
    handler = {"type": "command", "command": launch.hook("--agent", launch.agent), "timeout": _HOOK_SECONDS * 1000}
    entries = ServerEntry("mcpServers", launch.server()), HookEntry("SessionStart", handler, grouped=True)
    return (Config(Path.home() / ".gemini" / "settings.json", entries),)


def _cursor(launch: Launch) -> tuple[Config, ...]:
    folder = Path.home() / ".cursor"
    server = ServerEntry("mcpServers", {"type": "stdio", **launch.server("--folder", "${workspaceFolder}")})
    hook = HookEntry("sessionStart", {"command": launch.hook()}, grouped=False)
    return Config(folder / "mcp.json", (server,)), Config(folder / "hooks.json", (hook,), {"version": 1})


def _vscode(launch: Launch) -> tuple[Config, ...]:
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
    return user_config_path(application, appauthor=False, roaming=True)


CLIENTS = {
    client.name: client
    for client in (
        Client("claude-code", "Claude Code", _claude_code, "Start a new session.", compacts=True),
        Client("codex", "Codex", _codex, "Start a new session, and trust the two hooks under /hooks.", compacts=True),
        Client("gemini", "Gemini CLI", _gemini, "Start a new session.", greets=True),
        Client("cursor", "Cursor", _cursor, "Restart Cursor.", greets=True),
        Client("claude-desktop", "Claude Desktop", _claude_desktop, "Quit Claude Desktop, and open it again."),
        Client("vscode", "VS Code", _vscode, "Run MCP: List Servers, and start muniment."),
    )
}
