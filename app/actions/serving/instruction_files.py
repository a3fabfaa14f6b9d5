"""Which memories a client already loads from the instruction files that they were imported from."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.screening import fingerprint, screen
from muniment.app.store.memories.batches import readings
from muniment.models.errors import BadInput
from muniment.models.files.imports import Found, ImportOptions

_INCLUDE = re.compile(r"(?<!\S)@([\w~./-]+\.md)\b")
_INCLUDE_HOPS = 4
_CODEX_BYTES = 32 * 1024


def loaded_by(workspace: Workspace, client: str, folder: Path) -> set[str]:
    """Only what a file still says counts: a line removed since its import must be sent after all."""
    loaded: set[str] = set()
    with workspace.reading() as view:
        for path in dict.fromkeys(each.resolve() for each in _files(client, folder.absolute())):
            ids = {memory_id for reading in readings(view, path) for memory_id in reading.ids}
            if ids:
                said = _said_in(path)
                memories = view.memories(ids)
                loaded |= {each.id for each in memories if each.claim and fingerprint(each.claim.content) in said}
    return loaded


def _said_in(path: Path) -> set[str]:
    """A rule for some files only is not loaded at the start."""
    from muniment.app.importers import notes  # A hook pays for the Markdown parser only if a file was imported.
    from muniment.app.importers.sources import on_disk

    try:
        source = on_disk(path, path.parent, ImportOptions())
        found = [] if notes.is_conditional(source) else list(notes.read(source))
    except (BadInput, OSError):
        return set()
    return {fingerprint(screen(each.draft.content)[0]) for each in found if isinstance(each, Found)}


def _files(client: str, folder: Path) -> Iterator[Path]:
    """Those that the client's documentation says it reads whole when a session starts."""
    upward = [folder, *folder.parents]
    project = upward[: next((at for at, each in enumerate(upward) if (each / ".git").exists()), 0) + 1]
    if client.startswith("claude"):
        settings = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
        names = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
        yield from _with_includes([settings / "CLAUDE.md", *(each / name for each in upward for name in names)])
        for rules in (settings, *(each / ".claude" for each in project)):
            yield from rules.glob("rules/**/*.md")
    elif client.startswith("codex"):
        room = _CODEX_BYTES
        for each in (Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex"), *reversed(project)):
            file = next(filter(os.path.isfile, (each / "AGENTS.override.md", each / "AGENTS.md")), None)
            if file and (room := room - file.stat().st_size) >= 0:
                yield file
    elif client.startswith("gemini"):
        settings = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini")
        yield from _with_includes([each / "GEMINI.md" for each in (settings, *project)])
    elif client.startswith("cursor"):
        yield from (
            project[-1] / "AGENTS.md",
            project[-1] / ".cursorrules",
            *project[-1].glob(".cursor/rules/**/*.mdc"),
        )


def _with_includes(files: list[Path]) -> Iterator[Path]:
    seen: set[Path] = set()
    for _ in range(_INCLUDE_HOPS + 1):
        files = [
            each for each in dict.fromkeys(files) if each not in seen and os.access(each, os.R_OK) and each.is_file()
        ]
        seen.update(files)
        yield from files
        files = [
            Path.home() / name[2:] if name.startswith("~/") else each.parent / name
            for each in files
            for name in _INCLUDE.findall(each.read_text(encoding="utf-8", errors="replace"))
        ]
