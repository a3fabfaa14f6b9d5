"""A memory's anchors are the paths, scripts and quoted source lines that it names and that a commit really has.

Most names that are missing from a repository are examples, or files that a build makes. So only a name that was there
and has gone says that a memory may be stale.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from muniment.app.importers.git_history import GitHistory
from muniment.app.importers.instruction_files import is_governed
from muniment.app.importers.scripts import RUNNERS, Runner
from muniment.app.ledger.encoding import letters
from muniment.models.files.imports import IMPORTER
from muniment.models.memories.claim import Claim
from muniment.models.memories.headings import place_in_file
from muniment.models.vocabulary import Word

PATH = re.compile(r"(?<![\w@.+/:~$-])(?:\.?/)?((?:[\w@.+-]+/)*[\w@.+-]*\w)(/?)")
"""The first group is the path, without a leading or trailing slash."""

_CODE = re.compile(r"`([^`\n]+)`")
_QUOTED = re.compile(r'`([^`\n]+)`|"([^"\n]+)"|“([^”\n]+)”')
_PLACE = re.compile(r"^\S+:\d+(?:-\d+)?:?\s+")
_SHORTEST_QUOTATION = 8


class Sort(Word):
    PATH = "path"
    NAME = "name"
    """The memory gives only the end of a path, such as a file's name."""
    SCRIPT = "script"
    QUOTATION = "quotation"


class Anchor(NamedTuple):
    sort: Sort
    named: str
    """This is the anchor as the memory writes it."""
    path: str
    """This is the file or folder that it was found at."""

    @property
    def mark(self) -> str:
        """Return what identifies it in any commit, without quoting the memory."""
        place = self.path if self.sort in (Sort.PATH, Sort.QUOTATION) else posixpath.basename(self.path)
        return letters(f"{self.sort}\0{self.named}\0{place}".encode(errors="replace"))


class Tree:
    """A tree holds the files of one commit. Their contents are read only when they are wanted."""

    def __init__(self, history: GitHistory, commit: str) -> None:
        self._history, self._commit = history, commit
        self._texts: dict[str, str] = {}
        self._scripts: dict[Runner, dict[str, tuple[str, str]]] = {}

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(self._history.paths(self._commit))

    @cached_property
    def paths(self) -> "Paths":
        return Paths(self.files)

    def text(self, path: str) -> str:
        """Return a file's words with single spaces between them, so that indenting or wrapping them is no change."""
        if path not in self._texts:
            data = self._history.contents(self._commit, [path]).get(path, b"")
            self._texts[path] = " ".join(data.decode(errors="replace").split())
        return self._texts[path]

    def scripts(self, runner: Runner) -> dict[str, tuple[str, str]]:
        """Return each script's file and body by its name. Where several files have one, the topmost counts."""
        if runner not in self._scripts:
            paths = [path for name in runner.files for path in self.paths.ending_with(name)]
            files = self._history.contents(self._commit, sorted(paths, key=len, reverse=True))
            self._scripts[runner] = {
                name: (path, body) for path, data in files.items() for name, body in runner.defined_in(data).items()
            }
        return self._scripts[runner]


class Paths:
    """This holds some files, and the folders that they are in."""

    def __init__(self, files: Iterable[str]) -> None:
        self._all: set[str] = set()
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for file in files:
            path = file
            while path and path not in self._all:
                self._all.add(path)
                self._by_name[posixpath.basename(path)].append(path)
                path = posixpath.dirname(path)

    def __contains__(self, path: str) -> bool:
        return path in self._all

    def ending_with(self, end: str) -> list[str]:
        return sorted(path for path in self._by_name.get(posixpath.basename(end), ()) if f"/{path}".endswith(f"/{end}"))


def anchors_of(claim: Claim, tree: Tree, readable: Container[str]) -> Iterator[Anchor]:
    """Yield what the memory names and the tree has. Quotations are looked for only in the `readable` files."""
    paths = list(path_anchors(claim, tree.paths))
    yield from paths
    for runner in RUNNERS:
        for name in runner.invocation.findall("\n".join([claim.content, *claim.applies_when.commands])):
            if found := tree.scripts(runner).get(name):
                yield Anchor(Sort.SCRIPT, name, found[0])
    for path in dict.fromkeys(each.path for each in paths if each.path in readable and each.path in tree.files):
        yield from (Anchor(Sort.QUOTATION, each, path) for each in quotations(claim) if each in tree.text(path))


def path_anchors(claim: Claim, paths: Paths) -> Iterator[Anchor]:
    """A path is taken from the folder of the file that said it, then from the root, and then as the end of any path."""
    base = folder_of(claim)
    for named in named_paths(claim):
        exact = (posixpath.normpath(posixpath.join(folder, named)) for folder in (base, ""))
        if path := next((each for each in exact if each in paths), None):
            yield Anchor(Sort.PATH, named, path)
        if ends := paths.ending_with(named):
            yield Anchor(Sort.NAME, named, path or ends[0])


def named_paths(claim: Claim) -> list[str]:
    """A word counts if it has a slash or a dot, or is capitalised code, as `Makefile` is."""
    code = {each for each in _CODE.findall(claim.content) if each[:1].isupper()}
    cited = [] if claim.author == IMPORTER else PATH.findall(f"{claim.source}\n{claim.evidence}")
    found = [
        *PATH.findall("\n".join([claim.content, *claim.applies_when.paths])),
        *(each for each in cited if not is_governed(PurePosixPath(each[0]))),
    ]
    return list(dict.fromkeys(path for path, slash in found if slash or "/" in path or "." in path or path in code))


def quotations(claim: Claim) -> list[str]:
    """Return the code that its words quote, and whatever its evidence quotes."""
    code = (
        " ".join(each.split()) for each in _CODE.findall(claim.content) if not PATH.fullmatch(each) or "/" not in each
    )
    evidence = "" if claim.author == IMPORTER else claim.evidence
    found = [*code, *quoted_in(evidence), *(" ".join(line.split()) for line in evidence.split("\n"))]
    return [each for each in dict.fromkeys(found) if len(each) >= _SHORTEST_QUOTATION]


def quoted_in(evidence: str) -> list[str]:
    """Return the phrases in quotation marks or, if there are none, each line without the `path:line` before it."""
    lines = [_PLACE.sub("", line.strip()) for line in evidence.split("\n") if not line.lstrip().startswith("```")]
    as_grep_prints = any(map(_PLACE.match, evidence.split("\n"))) and not any(line[:1] in '`"“' for line in lines)
    phrases = [] if as_grep_prints else ["".join(each) for line in lines for each in _QUOTED.findall(line)]
    return [" ".join(each.split()) for each in phrases or lines if each.strip()]


def folder_of(claim: Claim) -> str:
    """Return the folder of the instruction file that the memory came from. For any other memory it is the root."""
    place = place_in_file(claim.source)
    return posixpath.dirname(place[0]) if place else ""
