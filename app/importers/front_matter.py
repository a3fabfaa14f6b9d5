"""This module reads front matter as people write it, which is often not YAML, as in `globs: **/*.py`."""

import re
from typing import NamedTuple

from muniment.app.importers.native import field_name

_FIELD = re.compile(r"\s*([\w-]+(?: \w+)?):(?:\s+(.*))?")
_BLOCK = re.compile(r"\s*---[ \t]*\n((?:.*\n){0,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_PREAMBLE = re.compile(r"(?:\s*+(?:(?s:<!--.{0,4000}?-->)[ \t]*|#[^\n]*)\n){1,4}+")
_RULE_FIELDS = frozenset(
    {"globs", "paths", "apply_to", "always_apply", "trigger", "inclusion", "description", "status"}
)


class Parted(NamedTuple):
    fields: dict[str, str]
    """Nested keys stand at the top, and a list's members between commas."""
    body: str
    """It has blank lines where the front matter was, so that line numbers hold."""


def part(text: str) -> Parted:
    """Part a document into its front matter and its body.

    Some tools write a second block above the first, and the first value given wins. A rule's block is also found
    below a licence comment or a title, since reading it as prose would apply the rule everywhere.
    """
    fields: dict[str, str] = {}
    start = _start(text)
    at = start
    while (block := _BLOCK.match(text, at)) and (found := _fields(block[1])) is not None:
        fields, at = found | fields, block.end()
    return Parted(fields, text[:start] + "\n" * text.count("\n", start, at) + text[at:])


def _start(text: str) -> int:
    preamble = _PREAMBLE.match(text)
    block = _BLOCK.match(text, preamble.end()) if preamble else None
    return preamble.end() if preamble and block and not _RULE_FIELDS.isdisjoint(_fields(block[1]) or ()) else 0


def _fields(block: str) -> dict[str, str] | None:
    """Return the block's fields, or None if it is only prose between two horizontal rules."""
    parts: dict[str, list[str]] = {}
    key = ""
    for line in filter(str.strip, block.split("\n")):
        if field := _FIELD.fullmatch(line.rstrip()):
            key = field_name(field[1])
            parts.setdefault(key, [] if field[2] in (None, ">", "|", ">-", "|-") else [_unquoted(field[2])])
        elif key and line.lstrip().startswith("- "):
            parts[key].append(_unquoted(line.lstrip()[2:]) + ",")
        elif key and line[0] in " \t":
            parts[key].append(line.strip())
        elif not line.lstrip().startswith("#"):
            return None
    return {key: " ".join(words).rstrip(",") for key, words in parts.items()} if parts or not block.strip() else None


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value
