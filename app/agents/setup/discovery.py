"""This module finds the clients that are installed, and the repositories that they have worked in.

It reads each client's own list of folders, and the names of a repository's files. It opens no instruction file and no
transcript.
"""

import json
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from muniment.app.agents.setup.clients import CLIENTS, Client
from muniment.app.agents.setup.launch import Launch
from muniment.app.agents.setup.locations import movable, native_folder, path_of_uri
from muniment.app.importers.instruction_files import repository_files
from muniment.app.importers.repository import repository_of
from muniment.app.keys.home import Home
from muniment.models.errors import MunimentError

_MOST_PROJECTS = 30
_UNREADABLE = (OSError, ValueError, LookupError, TypeError)


class FoundProject(NamedTuple):
    folder: Path
    files: tuple[str, ...] | None
    """This is None if they have not been listed."""


def installed_clients(home: Home) -> list[Client]:
    """A client counts if it has made its settings folder, or if its program is on the path."""
    found = []
    for client in CLIENTS.values():
        with suppress(MunimentError):
            files = [config.path for config in client.configs(Launch(home, client.name))]
            settled = any(file.exists() or (file.parent != Path.home() and file.parent.is_dir()) for file in files)
            if settled or any(map(shutil.which, (client.name, *client.aliases))):
                found.append(client)
    return found


def recent_projects() -> list[FoundProject]:
    """Return the repositories, the most recently used first. The one that Muniment was started in counts too."""
    repositories = set()
    for folder in {str(Path.cwd()), *_folders_in_settings()}:
        with suppress(*_UNREADABLE):
            if Path(folder).is_dir() and (found := repository_of(Path(folder))) and (found.folder / ".git").exists():
                repositories.add(found.folder)
    recent = sorted(repositories, key=lambda root: (root / ".git").stat().st_mtime, reverse=True)[:_MOST_PROJECTS]
    return [
        FoundProject(root, tuple(each.relative_to(root).as_posix() for each in repository_files(root).governed))
        for root in recent
    ]


def _folders_in_settings() -> Iterator[str]:
    gemini = movable("GEMINI_CLI_HOME") / ".gemini"
    for file in (movable("CLAUDE_CONFIG_DIR") / ".claude.json", gemini / "projects.json"):
        with suppress(*_UNREADABLE):
            yield from map(str, json.loads(file.read_bytes())["projects"])
    with suppress(*_UNREADABLE):
        yield from map(
            str, tomllib.loads((movable("CODEX_HOME", ".codex") / "config.toml").read_text("utf-8"))["projects"]
        )
    for editor in ("Cursor", "Code", "Windsurf"):
        for file in native_folder(editor).glob("User/workspaceStorage/*/workspace.json"):
            with suppress(*_UNREADABLE):
                if (uri := str(json.loads(file.read_bytes())["folder"])).startswith("file:"):
                    yield str(path_of_uri(uri))
