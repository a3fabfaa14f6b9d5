"""This module describes the kinds of configuration file that clients read, and builds our entries for them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from muniment.app.agents.setup.entries import Entry, HookEntry, ServerEntry
from muniment.app.agents.setup.launch import Launch

HOOK_SECONDS = 20


@dataclass(frozen=True)
class Config:
    """This names one file of a client, and the entries that Muniment puts into it."""

    path: Path
    entries: tuple[Entry, ...]
    required: Mapping[str, object] = field(default_factory=dict)
    """The client ignores the file unless it has these top-level keys."""

    def joined(self, other: "Config") -> "Config":
        return Config(self.path, self.entries + other.entries, {**self.required, **other.required})


@dataclass(frozen=True)
class Server:
    """This says where a client lists its MCP servers, and how it spells an entry."""

    file: Callable[[], Path]
    section: str = "mcpServers"
    type: str | None = None
    command_key: str = "command"
    arguments_key: str | None = "args"
    """This is None where the client wants the program and its arguments in one list."""
    environment_key: str = "env"
    arguments: tuple[str, ...] = ()
    """These are added to `muniment mcp`."""
    settings: Mapping[str, object] = field(default_factory=dict)

    def config(self, launch: Launch) -> Config:
        value: dict[str, object] = {"type": self.type} if self.type else {}
        arguments = [*launch.arguments, *self.arguments]
        if self.arguments_key:
            value |= {self.command_key: launch.program, self.arguments_key: arguments}
        else:
            value[self.command_key] = [launch.program, *arguments]
        value |= {self.environment_key: launch.environment, **self.settings}
        return Config(self.file(), (ServerEntry(self.section, value, self.environment_key),))


@dataclass(frozen=True)
class Hooks:
    """This says where a client lists its hooks, and the events at which it is to run `muniment hook`."""

    file: Callable[[], Path]
    events: tuple[str, ...]
    tools: str = ""
    """At the events of tool calls, the hook runs only for the tools whose names match this."""
    timeout: int = HOOK_SECONDS
    """The number is in the client's own unit."""
    names_agent: bool = True
    grouped: bool = True
    """Most clients put typed handlers in groups. Cursor lists bare commands."""
    required: Mapping[str, object] = field(default_factory=dict)

    def config(self, launch: Launch) -> Config:
        command = launch.hook("--agent", launch.agent) if self.names_agent else launch.hook()
        typed = {"type": "command", "command": command, "timeout": self.timeout}
        handler = typed if self.grouped else {"command": command}
        entries = tuple(
            HookEntry(event, handler, self.grouped, self.tools * ("Tool" in event)) for event in self.events
        )
        return Config(self.file(), entries, self.required)
