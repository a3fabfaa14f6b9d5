"""An imported statement starts with the headings that it stood under. This module parts them from its own words."""

import re
from typing import NamedTuple

_LINE_OF_NOTES = re.compile(r"(?i)(.*(?:\.md[cx]?|\.markdown|rules)):(\d{1,9})")
_HEADINGS = re.compile(r"((?:[^\n›]{1,120} › )*[^\n›]{1,120}?):\s+(?=\S)")
_SENTENCE_END = re.compile(r"[a-z]{3}[.!] ")


class Parted(NamedTuple):
    headings: tuple[str, ...]
    """The outermost comes first."""
    text: str


def place_in_file(source: str) -> tuple[str, int] | None:
    """Return the file and line that a statement was imported from, if its source names a line of notes."""
    match = _LINE_OF_NOTES.fullmatch(source)
    return (match[1], int(match[2])) if match else None


def parted(content: str, source: str) -> Parted:
    """Part "Tests › Style: Use fixtures." into its headings and text. No word is lost, and packets depend on it."""
    match = _HEADINGS.match(content) if place_in_file(source) else None
    if match is None or match[1].count("`") % 2 or _SENTENCE_END.search(match[1]):
        return Parted((), content)
    return Parted(tuple(match[1].split(" › ")), content[match.end() :])
