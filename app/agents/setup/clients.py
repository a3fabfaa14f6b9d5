"""This is the table of the clients that Muniment can set up. Supporting another client takes one more row."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from muniment.app.agents.setup.configs import HOOK_SECONDS, Config, Hooks, Server
from muniment.app.agents.setup.launch import SESSION_BUS, Launch
from muniment.app.agents.setup.locations import (
    claude_desktop_file,
    cline_file,
    movable,
    native_folder,
    opencode_file,
    unix_folder,
)
from muniment.models.errors import BadInput

_START_SECONDS = 30  # The defaults of some clients are short for a first start from a cold disk.
_CLAUDE_EVENTS = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse")
"""Codex has the same ones."""
_CODEX_INHERITS = {"env_vars": [SESSION_BUS, "XDG_RUNTIME_DIR"]} if sys.platform == "linux" else {}


@dataclass(frozen=True, eq=False)
class Client:
    name: str
    """This is also the name of its agent."""
    title: str
    parts: tuple[Server | Hooks, ...]
    next_step: str = "Start a new session."
    aliases: tuple[str, ...] = ()
    compacts: bool = False
    """Its hook runs again after compaction, and so writes seed files."""
    passes_bus: bool = False
    """It is known to give a server the address of Linux's session bus."""

    def configs(self, launch: Launch) -> tuple[Config, ...]:
        """Return each file that Muniment edits, once, with all of our entries for it."""
        files: dict[Path, Config] = {}
        for config in (part.config(launch) for part in self.parts):
            files[config.path] = files[config.path].joined(config) if config.path in files else config
        return tuple(files.values())

    @property
    def served(self) -> str:
        if self.compacts:
            return "At the start, at prompts, files and commands, after compaction, and when it asks"
        return "At the start, at prompts, files and commands, and when it asks" if self.has_hooks else "When it asks"

    @property
    def has_hooks(self) -> bool:
        return any(isinstance(part, Hooks) for part in self.parts)


# Cursor runs Claude Code's hooks too, and drops one whose command equals its own, so neither hook names its agent.
_ROWS = (
    Client(
        "claude-code",
        "Claude Code",
        (
            Server(lambda: movable("CLAUDE_CONFIG_DIR") / ".claude.json", type="stdio"),
            Hooks(
                lambda: movable("CLAUDE_CONFIG_DIR", ".claude") / "settings.json",
                _CLAUDE_EVENTS,
                tools="Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit",
                names_agent=False,
            ),
        ),
        aliases=("claude",),
        compacts=True,
        passes_bus=True,
    ),
    Client(
        "codex",
        "Codex",
        (
            Server(
                lambda: movable("CODEX_HOME", ".codex") / "config.toml",
                section="mcp_servers",
                settings={**_CODEX_INHERITS, "startup_timeout_sec": _START_SECONDS},
            ),
            Hooks(
                lambda: movable("CODEX_HOME", ".codex") / "hooks.json",
                _CLAUDE_EVENTS,
                tools="Bash|Edit|Write|apply_patch",
            ),
        ),
        "Start a new session, and trust Muniment's hooks under /hooks.",
        aliases=("codex-cli",),
        compacts=True,
        passes_bus=True,
    ),
    Client(
        "gemini",
        "Gemini CLI",
        (
            Server(lambda: movable("GEMINI_CLI_HOME") / ".gemini/settings.json"),
            Hooks(
                lambda: movable("GEMINI_CLI_HOME") / ".gemini/settings.json",
                ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "PreCompress"),
                tools="run_shell_command|read_file|read_many_files|write_file|replace",
                timeout=HOOK_SECONDS * 1000,
            ),
        ),
        "Start a new session. Gemini CLI runs hooks and servers only in folders that you have trusted.",
        passes_bus=True,
    ),
    Client(
        "cursor",
        "Cursor",
        (
            Server(
                lambda: Path.home() / ".cursor/mcp.json", type="stdio", arguments=("--folder", "${workspaceFolder}")
            ),
            Hooks(
                lambda: Path.home() / ".cursor/hooks.json",
                ("sessionStart", "beforeSubmitPrompt", "preToolUse", "preCompact"),
                names_agent=False,
                grouped=False,
                required={"version": 1},
            ),
        ),
        "Restart Cursor.",
    ),
    Client("claude-desktop", "Claude Desktop", (Server(claude_desktop_file),), "Quit it, and open it again."),
    # With no folder open, VS Code refuses `${workspaceFolder}`, so the server asks it for its roots instead.
    Client(
        "vscode",
        "VS Code",
        (Server(lambda: native_folder("Code") / "User/mcp.json", section="servers", type="stdio"),),
        "Run MCP: List Servers, and start muniment.",
        passes_bus=True,
    ),
    Client(
        "opencode",
        "OpenCode",
        (
            Server(
                opencode_file,
                section="mcp",
                type="local",
                arguments_key=None,
                environment_key="environment",
                settings={"timeout": _START_SECONDS * 1000},
            ),
        ),
    ),
    Client(
        "zed",
        "Zed",
        (Server(lambda: unix_folder("zed", on_windows="Zed") / "settings.json", section="context_servers"),),
        "Start a new thread in the Agent Panel.",
    ),
    Client(
        "copilot",
        "Copilot CLI",
        (
            Server(
                lambda: movable("COPILOT_HOME", ".copilot") / "mcp-config.json", type="local", settings={"tools": ["*"]}
            ),
        ),
        aliases=("github-copilot",),
    ),
    Client("cline", "Cline", (Server(cline_file, settings={"timeout": 2 * _START_SECONDS}),), "Start a new task."),
    # Windsurf is now Devin Desktop. Its two agents, Devin Local and Cascade, each read a file of their own.
    Client(
        "windsurf",
        "Windsurf",
        (
            Server(lambda: unix_folder("devin", on_windows="devin") / "mcp_config.json"),
            Server(lambda: Path.home() / ".codeium/windsurf/mcp_config.json"),
        ),
        "Restart Windsurf.",
        aliases=("devin", "devin-desktop"),
    ),
    Client(
        "goose",
        "Goose",
        (
            Server(
                lambda: unix_folder("goose", on_windows="Block/goose/config") / "config.yaml",
                section="extensions",
                type="stdio",
                command_key="cmd",
                environment_key="envs",
                settings={"name": "muniment", "description": "Reviewed memory", "enabled": True, "timeout": 300},
            ),
        ),
    ),
)

CLIENTS = {client.name: client for client in _ROWS}


def client_named(name: str) -> Client:
    """Find a client by its name, its title or an alias, in any letter case."""
    for client in _ROWS:
        if _folded(name) in (client.name, _folded(client.title), *client.aliases):
            return client
    raise BadInput(f"{name[:40]!r} is not a client that Muniment can set up.", f"Choose from {', '.join(CLIENTS)}.")


def _folded(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())
