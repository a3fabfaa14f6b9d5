"""This module changes some lines of a Markdown file, and leaves every other byte as it is."""

import codecs
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from muniment.app.importers import front_matter
from muniment.app.importers.marked_block import without_block
from muniment.app.importers.outline import Statement, statements
from muniment.models.text import newline_of

_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")
_WIDE_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Edit(NamedTuple):
    """These lines take the place of those from `first` to `last`. To insert, `last` is the line before `first`."""

    first: int
    last: int
    lines: Sequence[str]
    memory: str = ""
    """The new lines say this memory."""


class MarkdownFile:
    """Lines are numbered from one, as the importer numbers them."""

    def __init__(self, data: bytes) -> None:
        self._encoding = _WIDE_MARKS.get(data[:2]) or json.detect_encoding(data).removesuffix("-sig")
        text = data.decode(self._encoding, "surrogateescape")
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._newline = newline_of(text)
        found = _LINE.findall(text.removeprefix("\ufeff"))[:-1]
        self.lines: list[str] = [line for line, _ in found]
        self._endings: list[str] = [ending for _, ending in found]

    def line(self, number: int) -> str:
        """A line outside the file is empty."""
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    @cached_property
    def statements(self) -> list[Statement]:
        """Each ends at its last line that is not blank."""
        body = front_matter.part(without_block("\n".join(self.lines).replace("\xa0", " ") + "\n")).body
        return [replace(each, last=self._last_written(each)) for each in statements(body)]

    def edited(self, edits: Iterable[Edit]) -> tuple[bytes, dict[int, str]]:
        """Return the new bytes, and the memory that each new line says. The edits must not overlap."""
        rows: list[tuple[str, str, str] | None] = []
        at = 0
        for edit in [*sorted(edits, key=lambda each: each[:2]), Edit(len(self.lines) + 1, len(self.lines), ())]:
            rows += [(self.lines[index], self._endings[index], "") for index in range(at, edit.first - 1)]
            ending = (self._endings[edit.first - 1 : edit.last] or [""])[0] or self._newline
            rows += [(line, ending, edit.memory) for line in edit.lines] or [None] * (edit.first <= edit.last)
            at = edit.last
        kept = _without_doubled_blanks(rows)
        text = "".join(line + (ending or self._newline) for line, ending, _ in kept)
        if kept and self._endings and not self._endings[-1]:
            text = text.removesuffix(kept[-1][1] or self._newline)
        memories = {number: memory for number, (_, _, memory) in enumerate(kept, 1) if memory}
        return (self._mark + text).encode(self._encoding, "surrogateescape"), memories

    def _last_written(self, statement: Statement) -> int:
        written = (at for at in range(statement.last, statement.line, -1) if self.line(at).strip("> \t"))
        return next(written, statement.line)


def _without_doubled_blanks(rows: Sequence[tuple[str, str, str] | None]) -> list[tuple[str, str, str]]:
    """None marks a removal. Where that leaves two blank lines together, or one at an end, one of them goes too."""
    kept: list[tuple[str, str, str]] = []
    after_removal = False
    for row in rows:
        follows_a_blank = not kept or not kept[-1][0].strip()
        if row and not (after_removal and follows_a_blank and not row[0].strip()):
            kept.append(row)
        after_removal = row is None
    return kept[:-1] if after_removal and kept and not kept[-1][0].strip() else kept
