"""This module keeps text files in a collection: a memory for each file, or for each part of a long one.

A memory names its file and then quotes the text in a code fence, so a reviewer sees exactly what a model will read.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from muniment.app.actions.serving.collection import Collection, Entry, Layout
from muniment.app.governance.screening import mask
from muniment.models.errors import BadInput
from muniment.models.fields import MAX_CONTENT, MAX_NAME

MAX_FILE = 100_000

_PART = MAX_CONTENT - 2 * MAX_NAME
_MEMORY = re.compile(r"File `(/memories/[^\n]+)`(?:, part (\d{1,3}))?:\n(`{3,})\n(.*)\n\3", re.DOTALL)

FILES = Layout("memory-file", _MEMORY.fullmatch)


class Files:
    """This holds the files that one agent sees in one call. Paths are whole and normalised, such as /memories/a.md."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._parts: dict[str, dict[int, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for entry in collection.entries():
            if found := _MEMORY.fullmatch(entry.content):
                self._parts[found[1]][int(found[2] or 1)].append(entry)

    def __contains__(self, path: str) -> bool:
        return path in self._parts

    def below(self, folder: str) -> list[str]:
        return [path for path in self._parts if path.startswith(folder + "/")]

    def read(self, path: str) -> str:
        """Where two versions of a part are in force, the one that was written last is read."""
        parts = [max(versions, key=lambda entry: entry.recency) for versions in self._versions(path)]
        self._collection.serve(parts)
        return "".join(found[4] for entry in parts if (found := _MEMORY.fullmatch(entry.content)))

    def write(self, path: str, text: str, *, replacing: str | None = None) -> None:
        """Propose the parts that differ from those of the file that it replaces, which by default is itself."""
        if len(text) > MAX_FILE or len(path) > MAX_NAME:
            limits = f"A file may have {MAX_FILE:,} characters, and its path {MAX_NAME}."
            raise BadInput(limits, "Shorten it, or split it into several files.")
        memories = [_memory(path, number, part) for number, part in enumerate(_split(text), 1)]
        for content, old in zip_longest(memories, self._versions(replacing or path)):
            if content:
                self._collection.write(content, replacing=old or ())
            else:
                self._collection.remove(old)

    def remove(self, path: str) -> None:
        self._collection.remove([entry for versions in self._versions(path) for entry in versions])

    def _versions(self, path: str) -> list[list[Entry]]:
        return [versions for _, versions in sorted(self._parts.get(path, {}).items())]


def _split(text: str) -> Iterator[str]:
    """Cut a text at line ends. A credential that a cut could divide is masked here, since the gate would miss it."""
    text = text.replace("\r\n", "\n")
    text = mask(text) if len(text) > _PART else text
    while len(text) > _PART:
        end = text.rfind("\n", _PART // 2, _PART) + 1 or _PART
        yield text[:end]
        text = text[end:]
    yield text


def _memory(path: str, number: int, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    part = f", part {number}" if number > 1 else ""
    return f"File `{path}`{part}:\n{fence}\n{text}\n{fence}"
