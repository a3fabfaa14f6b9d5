"""A source is one file to import. It is opened as text, and is never written."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any

import zstandard

from muniment.app.importers.instruction_files import is_loaded_by_a_client, is_repository
from muniment.app.importers.limits import MAX_DOCUMENT_CHARACTERS, MAX_FILE_BYTES
from muniment.models.errors import BadInput
from muniment.models.files.imports import ImportOptions
from muniment.models.text import well_formed

MARKDOWN_SUFFIXES = frozenset({".md", ".mdc", ".markdown", ".mdx"})
JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv"})

_COPY_NAME = re.compile(r"(?:^|[._ -])(?:claude|agents|gemini|instructions)(?:\.local|\.override)?\.md$|\.mdc$")
_UNDECODED = re.compile("[\udc80-\udcff]")
_NO_BREAK = "\xa0"  # Text pasted from a page has it after bullets and hashes, where Markdown wants a space.
_HEAD = 65_536
_SPLIT = "Split it, and import the parts."


@dataclass
class Source:
    path: Path
    """For a member of an archive, this is the archive's path and then the member's."""
    label: str
    """Records use this name. It starts from the repository's root, if any, so that no home folder is disclosed."""
    size: int
    opener: Callable[[], IO[bytes]]
    options: ImportOptions
    in_repository: bool = False
    project_folder: Path | None = None
    """This is the root of its repository, if the import came upon that inside a larger folder."""
    on_read: Callable[[int], None] = lambda position: None

    @property
    def name(self) -> str:
        return self.path.name.lower().removesuffix(".zst")

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        """Bytes that do not decode become lone surrogates, so that one bad line spoils no other."""
        try:
            with self.opener() as stored:
                packed = self.path.suffix.lower() == ".zst"
                plain = (
                    zstandard.ZstdDecompressor().stream_reader(stored, read_across_frames=True) if packed else stored
                )
                raw = io.BufferedReader(_Metered(plain, lambda: self.on_read(stored.tell())), _HEAD)
                yield io.TextIOWrapper(
                    raw, self.options.encoding or json.detect_encoding(raw.peek(4)), "surrogateescape"
                )
        except (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, NotImplementedError, UnicodeError):
            raise BadInput("It is damaged or cut short.", "Export or save it again.") from None

    @cached_property
    def head(self) -> str:
        """Return enough of the text to recognise the format by."""
        with self.open() as text:
            return text.read(_HEAD).replace(_NO_BREAK, " ")

    def document(self) -> str:
        with self.open() as stream:
            text = stream.read(MAX_DOCUMENT_CHARACTERS + 1)
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise BadInput(f"It is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters.", _SPLIT)
        require_text(text)
        return text.replace(_NO_BREAK, " ")


def text_fault(text: str) -> BadInput | None:
    """Say why what `Source.open` gave is not text, if it is not."""
    if "\0" in text:
        return BadInput("It is not a text file.", "Save it as Markdown, CSV or JSON.")
    if not text.isascii() and _UNDECODED.search(text):
        return BadInput("It is not UTF-8 text.", "Save it as UTF-8, or name its encoding, such as --encoding cp1252.")
    return None


def require_text(text: str) -> None:
    if fault := text_fault(text):
        raise fault


def is_instruction_file(path: PurePath) -> bool:
    """Say whether a file holds a user's instructions to agents. A renamed copy, such as `shop.AGENTS.md`, counts."""
    return is_loaded_by_a_client(path) or bool(_COPY_NAME.search(path.name.lower()))


def on_disk(path: Path, root: Path, options: ImportOptions) -> Source:
    repository = next((folder for folder in path.parents if is_repository(folder)), None)
    label = well_formed(path.relative_to(repository or root).as_posix())
    return Source(path.resolve(), label, path.stat().st_size, lambda: path.open("rb"), options, bool(repository))


def require_size(size: int, what: str = "It") -> None:
    if size > MAX_FILE_BYTES:
        raise BadInput(f"{what} is larger than the limit of {MAX_FILE_BYTES:,} bytes.", _SPLIT)


class _Metered(io.RawIOBase):
    """This stream reports each read, and stops at the limit, whatever size the file declared."""

    def __init__(self, stream: IO[bytes], report: Callable[[], None]) -> None:
        self._stream = stream
        self._report = report
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._count += len(data)
        require_size(self._count, "Unpacked, it")
        self._report()
        return len(data)
