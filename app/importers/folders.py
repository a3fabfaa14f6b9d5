"""This module finds the files behind a path: the file itself, those in a folder, or those in an archive."""

import codecs
import os
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from muniment.app.importers.instruction_files import (
    RULE_FILES,
    RepositoryFiles,
    is_repository,
    is_worth_entering,
    repository_files,
)
from muniment.app.importers.limits import MAX_FILES
from muniment.app.importers.sources import (
    JSON_SUFFIXES,
    MARKDOWN_SUFFIXES,
    TABLE_SUFFIXES,
    Source,
    on_disk,
    require_size,
)
from muniment.models.errors import BadInput
from muniment.models.files.imports import ImportOptions
from muniment.models.omissions import Remark

_READABLE = MARKDOWN_SUFFIXES | JSON_SUFFIXES | TABLE_SUFFIXES


def sources_at(path: Path, options: ImportOptions) -> Iterator[Source | Remark]:
    """Yield the files to read at a path, and a remark for what is left out on purpose.

    Of a repository that has instruction files, only those and its decision records are read. A repository that is
    merely met inside the folder gives nothing else even if it has none, and its files name it as their project.
    """
    _require_encoding(options.encoding)
    path = path.expanduser().absolute()
    if not path.exists():
        raise BadInput(f"There is nothing at {path}.", "Check the path.")
    if path.is_dir():
        yield from _in_folder(path, options)
    elif not path.is_file():
        raise BadInput(f"{path} is not an ordinary file.", "Save what it gives to a file, and import that.")
    elif path.suffix.lower() == ".zip":
        yield from _members(path, options)
    else:
        yield on_disk(path, path.parent, options)


def _in_folder(folder: Path, options: ImportOptions) -> Iterator[Source | Remark]:
    if is_repository(folder) and not options.format and (listed := repository_files(folder)).instructions:
        yield from _in_repository(folder, listed, options)
        why = "Only its instruction files and decision records were read. Name any other file to import it."
        yield Remark(where=folder.name, why=why)
        return
    files, repositories = _walk(folder, enter_repositories=options.format is not None)
    yield from (on_disk(each, folder, options) for each in files)
    for root in repositories:
        if not (listed := repository_files(root)).governed:
            yield Remark(where=root.name, why="This repository has no instruction file or decision record.")
        for each in _in_repository(root, listed, options):
            yield replace(each, project_folder=root) if isinstance(each, Source) else each


def _in_repository(root: Path, listed: RepositoryFiles, options: ImportOptions) -> Iterator[Source | Remark]:
    _require_few(len(listed.governed), root)
    yield from (on_disk(each, root, options) for each in listed.governed)
    why = "Git ignores it, so it may be somebody else's. Name it to import it."
    yield from (Remark(where=each.relative_to(root).as_posix(), why=why) for each in listed.ignored)


def _require_encoding(encoding: str) -> None:
    try:
        "".encode(codecs.lookup(encoding or "utf-8").name)
    except LookupError:
        raise BadInput(f"{encoding!r} is not an encoding.", "Name one such as utf-8, cp1252 or shift_jis.") from None


def _wanted(name: str) -> bool:
    name = name.lower().removesuffix(".zst")
    return name in RULE_FILES or (PurePosixPath(name).suffix in _READABLE and not name.startswith("."))


def _walk(root: Path, *, enter_repositories: bool) -> tuple[list[Path], list[Path]]:
    """Return the readable files below a folder, and the repositories there that were not entered."""
    files: list[Path] = []
    repositories: list[Path] = []
    for folder, below, names in os.walk(root):
        inner = [Path(folder, name) for name in sorted(filter(is_worth_entering, below))]
        met = [each for each in inner if not enter_repositories and is_repository(each)]
        below[:] = [each.name for each in inner if each not in met]
        repositories += met
        files += filter(Path.is_file, (Path(folder, name) for name in sorted(names) if _wanted(name)))
        _require_few(len(files), root)
    return files, repositories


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
    return _wanted(path.name) and all(map(is_worth_entering, path.parent.parts))


def _require_few(count: int, path: Path) -> None:
    if count > MAX_FILES:
        raise BadInput(f"{path} holds more than the limit of {MAX_FILES:,} files.", "Import a part of it at a time.")
