"""This module reads the little Markdown that the window shows: code, bold, italics and the text of links.

A reviewer signs every word of a memory, so only delimiters are ever hidden. HTML, images, entities and the target of a
link stay on the screen as text, and nothing is live. A Markdown library would drop some of those, and would read the
stars and underscores of globs and names as emphasis.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple, Self

from muniment.models.memories.headings import parted

_FENCED = re.compile(r"(?ms)^[ \t]*(`{3,}|~{3,})(?P<label>[^\n`]*)\n(?P<code>.*?)(?:\n[ \t]*\1[ \t]*$|\Z)")
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`+)(?P<code>[^`\n](?:[^\n]*?[^`\n])??)(?P=ticks)(?!`)"
    r"|(?<![\w*/\\])\*\*(?P<strong>[\w`\"“(\[][^\n]{0,300}?)(?<![\s/*])\*\*(?![\w*/])"
    r"|(?<![\w*/\\.])\*(?P<emphasis>[^\W_][^*\n`]*?)(?<=\w)\*(?![\w*/]|\.\w)"
    r"|(?<![\w!\]])\[(?P<words>[^\[\]\n]+)\]\((?P<target>[^()\s]+)\)"
)
_BLANK_LINES = re.compile(r"\A\n{2,}|(?<!\n)\n{2,}\Z")
"""A block of code has a margin of its own, so the blank lines around it are left out."""
_SPACE = re.compile(r"\s+")
BETWEEN_HEADINGS = " › "


class Style(Enum):
    CODE = auto()
    CODE_BLOCK = auto()
    STRONG = auto()
    EMPHASIS = auto()
    MUTED = auto()


class Span(NamedTuple):
    start: int
    end: int
    style: Style


class Styled(NamedTuple):
    """This is text as it stands on the screen, with the slices of it that have a style."""

    text: str
    spans: tuple[Span, ...] = ()

    def in_style(self, style: Style) -> "Styled":
        return Styled(self.text, (Span(0, len(self.text), style), *self.spans))

    def on_one_line(self) -> "Styled":
        """Each run of white space becomes one space, and a block of code becomes a span of it."""
        dropped = [at for run in _SPACE.finditer(self.text) for at in range(run.start() + 1, run.end())]

        def moved(index: int) -> int:
            return index - bisect_left(dropped, index)

        spans = (
            Span(moved(start), moved(end), Style.CODE if style is Style.CODE_BLOCK else style)
            for start, end, style in self.spans
        )
        return Styled(_SPACE.sub(" ", self.text), tuple(spans))


class MemoryText(str):
    """This is a memory's content. Rows, tables and messages recognise it, and show it without its Markdown."""

    _source: str
    _mark: str

    def __new__(cls, content: str, source: str = "", mark: str = "") -> Self:
        """The `mark`, such as "Private", leads its line wherever a row has no room for chips."""
        text = super().__new__(cls, content)
        text._source, text._mark = source, mark
        return text

    @property
    def headings(self) -> tuple[str, ...]:
        """An imported memory starts with the headings that it stood under. The outermost comes first."""
        return tuple(rendered(each).text for each in parted(self, self._source).headings)

    @property
    def body(self) -> Styled:
        """This is the rule itself, without its headings."""
        return rendered(parted(self, self._source).text)

    @property
    def line(self) -> Styled:
        """The rule comes first, so that a narrow row cuts the headings off rather than the rule."""
        headings = self.headings
        place = Styled(f"   {BETWEEN_HEADINGS.join(headings)}").in_style(Style.MUTED)
        mark = [Styled(f"{self._mark} · ").in_style(Style.STRONG)] if self._mark else []
        return joined([*mark, self.body.on_one_line(), *([place] if headings else [])])


def rendered(markdown: str) -> Styled:
    parts, at = [], 0
    for block in _FENCED.finditer(markdown):
        label = [Styled(f"{block['label'].strip()}\n").in_style(Style.MUTED)] if block["label"].strip() else []
        parts += [
            _inline(_BLANK_LINES.sub("\n", markdown[at : block.start()])),
            joined([*label, Styled(block["code"])]).in_style(Style.CODE_BLOCK),
        ]
        at = block.end()
    return joined([*parts, _inline(_BLANK_LINES.sub("\n", markdown[at:]) if parts else markdown)])


def joined(parts: Iterable[Styled]) -> Styled:
    text, spans = "", []
    for part in parts:
        spans += [Span(start + len(text), end + len(text), style) for start, end, style in part.spans]
        text += part.text
    return Styled(text, tuple(spans))


def _inline(markdown: str) -> Styled:
    parts, at = [], 0
    for found in _INLINE.finditer(markdown):
        parts += [Styled(markdown[at : found.start()]), _styled(found)]
        at = found.end()
    return joined([*parts, Styled(markdown[at:])])


def _styled(found: re.Match[str]) -> Styled:
    if found["code"]:
        return Styled(found["code"]).in_style(Style.CODE)
    if found["strong"]:
        return _inline(found["strong"]).in_style(Style.STRONG)
    if found["emphasis"]:
        return Styled(found["emphasis"]).in_style(Style.EMPHASIS)
    return joined([_inline(found["words"]), Styled(f" ({found['target']})").in_style(Style.MUTED)])
