"""The library's list is filtered, searched and sorted here."""

import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from muniment.app.actions.library.search import search_ids
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.conditions import globs
from muniment.app.governance.records import object_id
from muniment.app.store.memories.finding import AS_WRITTEN, find_ids
from muniment.app.store.memories.summaries import Summary, summaries
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.headings import parted
from muniment.models.value import Value
from muniment.models.vocabulary import Kind, PromotionState, Word

_MOST_FOUND = 1_000
_FILE_AND_LINE = re.compile(r"(?s)(.*?)(?::(\d{1,9}))?")


class LibraryFilter(Word):
    IN_FORCE = "in_force"
    MUST_KEEP = "must_keep"
    PROPOSED = "proposed"
    DERIVED = "derived"
    SUPERSEDED = "superseded"
    REJECTED = "rejected"
    EVERYTHING = "everything"


class Column(Word):
    MEMORY = "memory"
    FILE = "file"
    KIND = "kind"
    AUTHOR = "author"
    ADDED = "added"


class LibraryQuery(Value):
    showing: LibraryFilter = LibraryFilter.IN_FORCE
    text: str = ""
    """These words are searched for. An id finds its memory whatever the other fields say."""
    project: str | None = None
    """A project has its own memories and those for everywhere. The empty project has only the latter."""
    file: str | None = None
    kind: Kind | None = None
    author: str | None = None
    path: str = ""
    """Only the memories that are narrowed to this file or folder are listed."""
    sort: Column | None = None
    """By default the best match comes first or, without a search, the newest."""
    descending: bool = False


class Choices(NamedTuple):
    """Each filter could take these values, and would then leave this many memories."""

    files: Counter[str]
    kinds: Counter[str]
    authors: Counter[str]


def filtered_ids(workspace: Workspace, query: LibraryQuery) -> list[str]:
    text = query.text.strip()
    with workspace.reading() as view:
        if named := _named(view, text):
            return [named]
        wanted = _filter_for(view, query)
        ids = [] if text else find_ids(view, wanted, order=AS_WRITTEN)
    ids = search_ids(workspace, text, wanted, _MOST_FOUND) if text else ids
    if (column := query.sort) is None:
        return ids
    with workspace.reading() as view:
        keys = {each.id: _sort_key(each, column) for each in summaries(view, MemoryFilter(ids=tuple(ids)))}
    return sorted(filter(keys.__contains__, ids), key=keys.__getitem__, reverse=query.descending)


def choices(workspace: Workspace, query: LibraryQuery) -> Choices:
    with workspace.reading() as view:
        found = summaries(view, _filter_for(view, query))
    return Choices(
        Counter(file_and_line(each.source)[0] for each in found if each.source),
        Counter(each.kind for each in found if each.kind),
        Counter(each.author for each in found if each.author),
    )


def file_and_line(source: str) -> tuple[str, int]:
    """Part a source such as `AGENTS.md:12`. The line is zero if the source names none."""
    found = _FILE_AND_LINE.fullmatch(source)
    return (found[1], int(found[2] or 0)) if found else (source, 0)


def _named(view: ReadTransaction, text: str) -> str | None:
    with suppress(BadInput):
        if text and (memory := view.find(text)) and (text.lower().startswith("m-") or object_id(memory) in text):
            return memory.id
    return None


def _filter_for(view: ReadTransaction, query: LibraryQuery) -> MemoryFilter:
    wanted = MemoryFilter(related_to=query.project, seen_from="" if query.project == "" else None)
    wanted = wanted.but(file=query.file, kind=query.kind, author=query.author)
    if query.showing in (LibraryFilter.IN_FORCE, LibraryFilter.MUST_KEEP):
        wanted = wanted.but(in_force_at=view.now, must_keep=query.showing is LibraryFilter.MUST_KEEP or None)
    elif query.showing is not LibraryFilter.EVERYTHING:
        wanted = wanted.but(state=PromotionState(query.showing.value))
    if path := query.path.strip().replace("\\", "/").removeprefix("./").strip("/"):
        narrowed = summaries(view, wanted.but(has_paths=True))
        wanted = wanted.but(ids=tuple(each.id for each in narrowed if _applies_at(each.paths, path)))
    return wanted


def _applies_at(paths: tuple[str, ...], path: str) -> bool:
    """A folder, or a half-typed name, also finds the globs that start with it."""
    return globs.matches(paths, path) or any(glob.lstrip("/").startswith(path) for glob in paths)


def _sort_key(each: Summary, column: Column) -> tuple[str, int]:
    match column:
        case Column.MEMORY:
            return parted(each.content, each.source).text.lstrip('`*"“[(').casefold(), 0
        case Column.FILE:
            return file_and_line(each.source.casefold())
        case Column.KIND:
            return each.kind, 0
        case Column.AUTHOR:
            return each.author.partition(":")[2].casefold(), 0
        case Column.ADDED:
            return "", each.recorded_at
