"""This module reads JSON of any size as people save it, a value at a time, each with its line.

The standard decoder does the parsing. A streaming parser would name no line, and put no limit on one value's size.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import IO

from muniment.app.importers.limits import MAX_VALUE_CHARACTERS
from muniment.app.importers.sources import Source, text_fault
from muniment.models.errors import BadInput

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"(?:[\s,\ufeff\x1a]+|(?:```|//|# )[^\n]*)*+")  # With a chat's fences, and comments.
_WRAPPED = re.compile(r'\s*\{\s*"(?:results|memories|records|conversations)"\s*:\s*(?=\[)')
_READ = 1 << 20
_TOO_LONG = f"It is longer than the limit of {MAX_VALUE_CHARACTERS:,} characters. Split it."


@dataclass(frozen=True, slots=True)
class Fault:
    """This stands in the place of a value that cannot be read."""

    why: str

    @classmethod
    def of(cls, error: Exception, then: str = "") -> "Fault":
        if isinstance(error, RecursionError):
            return cls(f"It is nested deeper than the limit of about 1,000 levels.{then}")
        detail = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "a number is too long"
        hint = ", or a comma too many" if "property name" in detail else ""
        return cls(f"It is not valid JSON: {detail[0].lower()}{detail[1:]}{hint}.{then}")


def values(source: Source) -> Iterator[tuple[str, object]]:
    """Yield each place with its value or `Fault`. JSON Lines lose only bad lines; a document ends at its first."""
    with source.open() as stream:
        yield from _lines(stream) if _is_lines(source.head) else _Document(stream).values()


def _is_lines(head: str) -> bool:
    first, _, rest = head[_past_separators(head, 0) :].strip().partition("\n")
    if first.startswith("[") or _WRAPPED.match(first):
        return False
    whole = first.rstrip().endswith("}") or rest.lstrip("\n").startswith("{")
    return whole or not rest or not first.startswith("{")


def _lines(stream: IO[str]) -> Iterator[tuple[str, object]]:
    for number in count(1):
        line = stream.readline(MAX_VALUE_CHARACTERS + 1)
        if not line:
            return
        if len(line) > MAX_VALUE_CHARACTERS:
            while line and not line.endswith("\n"):
                line = stream.readline(_READ)
            yield str(number), Fault(_TOO_LONG)
            continue
        at = _past_separators(line, 0)
        try:
            while at < len(line):
                value, end = _decoded(line, at)
                yield str(number), value
                at = _past_separators(line, end)
        except (ValueError, RecursionError) as error:
            yield str(number), Fault.of(error)


def _past_separators(text: str, at: int) -> int:
    return match.end() if (match := _BETWEEN.match(text, at)) else at


def _decoded(text: str, at: int) -> tuple[object, int]:
    value, end = _DECODER.raw_decode(text, at)
    fault = None if text.isascii() else text_fault(text[at:end])
    return Fault(str(fault)) if fault else value, end


class _Document:
    """Its buffer slides over the text, and grows only until it holds one whole value."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._text = stream.read(_READ)
        self._at = 0
        self._line = 1

    def values(self) -> Iterator[tuple[str, object]]:
        wrapped = _WRAPPED.match(self._text)
        self._move(wrapped.end() if wrapped else 0)
        inside, number = False, 0
        while character := self._next_character():
            if character == ("]" if inside else "["):
                inside = not inside
                self._move(self._at + 1)
                if wrapped and not inside:
                    return
                continue
            number += 1
            place = f"{self._line} (record {number})" if inside else str(self._line)
            try:
                yield place, self._value()
            except (ValueError, RecursionError) as error:
                line = self._line + self._text.count("\n", self._at, getattr(error, "pos", self._at))
                yield place, Fault.of(error, f" That is at line {line}, and nothing after it was read.")
                return
        if inside:
            yield str(self._line), Fault("The file ends before its array does, so it may have been cut short.")

    def _next_character(self) -> str:
        blank = 0
        while (end := _past_separators(self._text, self._at)) == len(self._text):
            blank += end - self._at
            self._move(end)
            if not self._grow(blank):
                return ""
        self._move(end)
        return self._text[end]

    def _value(self) -> object:
        while True:
            try:
                value, end = _decoded(self._text, self._at)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if not (cut and self._grow(len(self._text) - self._at)):
                    raise
            else:
                self._move(end)
                return value

    def _grow(self, pending: int) -> bool:
        if pending >= MAX_VALUE_CHARACTERS:
            raise BadInput(f"The value at line {self._line} cannot be read.", _TOO_LONG)
        more = self._stream.read(min(max(_READ, len(self._text) - self._at), MAX_VALUE_CHARACTERS - pending))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to
