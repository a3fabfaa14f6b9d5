"""These functions list the instruction files that a client loads by itself. A file that is in doubt is left out."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from muniment.app.governance.conditions.globs import matches
from muniment.app.importers.repository import working_tree

_INCLUDE = re.compile(r"(?<!\S)@([\w~./-]*\w)")
_INCLUDE_HOPS = 4
_CODEX_BYTES = 32 * 1024
_CLAUDE_NAMES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")

_Environment = Mapping[str, str]


def at_start(client: str, folder: Path, environment: _Environment) -> list[Path]:
    """Return the files that the client's documentation says it reads when a session starts in this folder."""
    folder, home = folder.resolve(), _home(environment)
    root = working_tree(folder) or folder
    upward = [folder, *folder.parents]
    project = upward[: upward.index(root) + 1]
    if client.startswith("claude"):
        settings = _claude_folder(environment)
        named = [each / name for each in upward for name in _CLAUDE_NAMES]
        rules = [each for within in (settings, *(each / ".claude" for each in project)) for each in _rules(within)]
        own = _with_includes([settings / "CLAUDE.md"], home, None)
        return _not_excluded(
            [*own, *_with_includes(_not_excluded(named, root, environment), home, root), *rules], root, environment
        )
    if client.startswith("codex"):
        return list(_for_codex([Path(environment.get("CODEX_HOME") or home / ".codex"), *reversed(project)]))
    if client.startswith("gemini"):
        settings = Path(environment.get("GEMINI_CLI_HOME") or home, ".gemini")
        return list(_with_includes([each / "GEMINI.md" for each in (settings, *project)], home, root))
    if client.startswith("cursor"):
        return _existing([root / "AGENTS.md", root / ".cursorrules", *root.glob(".cursor/rules/**/*.mdc")])
    return []


def on_reading(client: str, root: Path, read: Sequence[str], environment: _Environment) -> list[Path]:
    """Return the files that the client may add when it reads these paths. A rule file still needs its globs met."""
    if not (client.startswith("claude") and read):
        return []
    folders = {root / folder for path in read for folder in Path(path).parents[:-1]}
    nested = _not_excluded([each / name for each in sorted(folders) for name in _CLAUDE_NAMES[:2]], root, environment)
    return _not_excluded(
        [*_with_includes(nested, _home(environment), root), *_rules(root / ".claude")], root, environment
    )


def _home(environment: _Environment) -> Path:
    return Path(environment.get("USERPROFILE" if os.name == "nt" else "HOME") or Path.home())


def _claude_folder(environment: _Environment) -> Path:
    return Path(environment.get("CLAUDE_CONFIG_DIR") or _home(environment) / ".claude")


def _rules(folder: Path) -> list[Path]:
    return sorted(folder.glob("rules/**/*.md"))


def _existing(files: Iterable[Path]) -> list[Path]:
    return [each for each in dict.fromkeys(files) if os.access(each, os.R_OK) and each.is_file()]


def _not_excluded(files: Iterable[Path], root: Path, environment: _Environment) -> list[Path]:
    """Claude Code's setting `claudeMdExcludes` holds globs of absolute paths, and adds up over its settings files."""
    places = (_claude_folder(environment) / "settings.json", *(root / ".claude").glob("settings*.json"))
    globs: list[str] = []
    for settings in _existing(places):
        with suppress(ValueError, TypeError, KeyError):
            globs += map(str, json.loads(settings.read_bytes())["claudeMdExcludes"])
    return [each for each in _existing(files) if not matches(globs, each.as_posix().lstrip("/"))]


def _for_codex(folders: Iterable[Path]) -> Iterator[Path]:
    room = _CODEX_BYTES
    for folder in folders:
        for file in _existing([folder / "AGENTS.override.md", folder / "AGENTS.md"])[:1]:
            if (room := room - file.stat().st_size) >= 0:
                yield file


def _with_includes(files: list[Path], home: Path, root: Path | None) -> Iterator[Path]:
    """A project's file that includes one from outside `root` needs the user's consent, which we cannot see."""
    seen: set[Path] = set()
    for _ in range(_INCLUDE_HOPS + 1):
        files = [each for each in _existing(files) if each not in seen]
        seen.update(files)
        yield from files
        named = ((each, name) for each in files for name in _included_by(each))
        included = (
            (home / name[2:] if name.startswith("~/") else each.parent / name).resolve() for each, name in named
        )
        files = [each for each in included if root is None or each.is_relative_to(root)]


def _included_by(file: Path) -> list[str]:
    """An `@path` in code or in a comment includes nothing."""
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if not _INCLUDE.search(text):
        return []
    from markdown_it import MarkdownIt

    inline = (child for token in MarkdownIt().parse(text) for child in token.children or ())
    return [name for child in inline if child.type == "text" for name in _INCLUDE.findall(child.content)]
