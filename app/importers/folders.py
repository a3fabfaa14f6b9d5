"""The files behind a path: itself, those in a folder, or those in an archive."""

import codecs
import os
import zipfile
from functools import partial
from pathlib import Path, PurePosixPath

from muniment.app.importers.limits import MAX_FILES
from muniment.app.importers.sources import (
    JSON_SUFFIXES,
    MARKDOWN_SUFFIXES,
    RULE_FILES,
    TABLE_SUFFIXES,
    Source,
    on_disk,
    require_size,
)
from muniment.models.errors import BadInput
from muniment.models.files.imports import ImportOptions

_READABLE = MARKDOWN_SUFFIXES | JSON_SUFFIXES | TABLE_SUFFIXES
_AGENT_FOLDERS = frozenset({".claude", ".cursor", ".clinerules", ".codex", ".gemini", ".github", ".windsurf"})
_NOT_THE_USERS = frozenset({"node_modules", "site-packages", "venv", "vendor", "__pycache__", "__MACOSX"})


def sources_at(path: Path, options: ImportOptions) -> list[Source]:
    """In a folder or an archive, those whose names suggest a format that can be read."""
    _require_encoding(options.encoding)
    path = path.expanduser().absolute()
    if not path.exists():
        raise BadInput(f"There is nothing at {path}.", "Check the path.")
    if path.is_dir():
        return [on_disk(each, path, options) for each in _walk(path)]
    if not path.is_file():
        raise BadInput(f"{path} is not an ordinary file.", "Save what it gives to a file, and import that.")
    return _members(path, options) if path.suffix.lower() == ".zip" else [on_disk(path, path.parent, options)]


def _require_encoding(encoding: str) -> None:
    try:
        "".encode(codecs.lookup(encoding or "utf-8").name)
    except LookupError:
        raise BadInput(f"{encoding!r} is not an encoding.", "Name one such as utf-8, cp1252 or shift_jis.") from None


def _wanted(name: str) -> bool:
    name = name.lower().removesuffix(".zst")
    return name in RULE_FILES or (PurePosixPath(name).suffix in _READABLE and not name.startswith("."))


def _worth_entering(folder: str) -> bool:
    return folder in _AGENT_FOLDERS or not (folder.startswith(".") or folder in _NOT_THE_USERS)


def _walk(root: Path) -> list[Path]:
    found: list[Path] = []
    for folder, below, names in os.walk(root):
        below[:] = sorted(filter(_worth_entering, below))
        found += filter(Path.is_file, (Path(folder, name) for name in sorted(names) if _wanted(name)))
        _require_few(len(found), root)
    return found


def _members(path: Path, options: ImportOptions) -> list[Source]:
    try:
        archive = zipfile.ZipFile(path)  # It closes with the last source that refers to it.
    except zipfile.BadZipFile:
        raise BadInput(f"{path} is not a whole zip archive.", "Download it again.") from None
    members = [each for each in archive.infolist() if _wanted_member(PurePosixPath(each.filename))]
    _require_few(len(members), path)
    require_size(sum(each.file_size for each in members), f"Unpacked, {path}")
    if any(each.flag_bits & 1 for each in members):
        raise BadInput(f"{path} is protected by a password.", "Unpack it, and import the folder.")
    return [
        Source(
            path.resolve() / each.filename.lstrip("/"),
            f"{path.name}/{each.filename}",
            each.file_size,
            partial(archive.open, each),
            options,
        )
        for each in sorted(members, key=lambda each: each.filename)
    ]


def _wanted_member(path: PurePosixPath) -> bool:
    return _wanted(path.name) and all(map(_worth_entering, path.parent.parts))


def _require_few(count: int, path: Path) -> None:
    if count > MAX_FILES:
        raise BadInput(f"{path} holds more than the limit of {MAX_FILES:,} files.", "Import a part of it at a time.")
