"""Front matter as people write it, which is often not YAML: `title: Rule: no force push`, `globs: **/*.py`."""

import re
from typing import NamedTuple

from muniment.app.importers.native import field_name

_FIELD = re.compile(r"\s*([\w-]+(?: \w+)?):(?:\s+(.*))?")
_BLOCK = re.compile(r"\s*---[ \t]*\n((?:.*\n){0,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


class Parted(NamedTuple):
    fields: dict[str, str]
    """Nested keys stand at the top, and a list's members between commas."""
    body: str
    """With blank lines where the front matter was, so that line numbers hold."""


def part(text: str) -> Parted:
    """Some tools write a second block above the first; the first value given wins."""
    fields: dict[str, str] = {}
    at = 0
    while (block := _BLOCK.match(text, at)) and (found := _fields(block[1])) is not None:
        fields, at = found | fields, block.end()
    return Parted(fields, "\n" * text.count("\n", 0, at) + text[at:])


def _fields(block: str) -> dict[str, str] | None:
    """None where it is only prose between two rules."""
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
