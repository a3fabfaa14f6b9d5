"""This module edits one entry of one section of a YAML file, and leaves every other character where it is."""

import json
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import yaml

from muniment.app.agents.setup.splices import Splice
from muniment.models.text import newline_of

_COMMA = re.compile(r"\s*,")
_REST_OF_LINE = re.compile(r"[^\r\n]*")


def parse(text: str) -> Any:
    """Return the file's settings, without the sections that are empty. Raises ValueError."""
    try:
        document = yaml.safe_load(text) or {}
    except yaml.MarkedYAMLError as error:  # Its own message quotes the line, which may hold a credential.
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ValueError(f"it is not valid YAML{line}") from None
    except yaml.YAMLError:
        raise ValueError("it is not valid YAML") from None
    if not isinstance(document, dict):
        return document
    return {name: value for name, value in document.items() if value is not None}


def put(text: str, steps: Sequence[str | int], value: object) -> Splice:
    """Set an entry of a section, in the style that the section already has."""
    section, name = map(str, steps)
    root = yaml.compose(text)
    if (found := _member(root, section)) is None:
        if root and _is_inline(root):
            return _put_inline(root, section, {name: value})
        gap = "\n" if text.strip("\ufeff") and not text.endswith("\n") else ""
        return _splice(text, len(text), len(text), gap + _block({section: {name: value}}, _column(root)) + "\n")
    heading, entries = found
    if existing := _member(entries, name):
        start, end = _span(text, entries, *existing)
        entry = _inline(name, value) if _is_inline(entries) else _block({name: value}, _column(entries)).lstrip()
        return _splice(text, start, end, entry)
    if _is_inline(entries):
        return _put_inline(entries, name, value)
    if isinstance(entries, yaml.ScalarNode) and entries.value:  # The section is spelled `null` or `~`.
        return _splice(text, entries.start_mark.index, entries.end_mark.index, f"{{{_inline(name, value)}}}")
    at = _line_end(text, heading.end_mark.index)
    return _splice(text, at, at, "\n" + _block({name: value}, _column(entries) or _column(root) + 2))


def remove(text: str, steps: Sequence[str | int]) -> str:
    """Take an entry out of its section. Raises ValueError if the entry is only merged in from elsewhere."""
    section, name = map(str, steps)
    found = _member(yaml.compose(text), section)
    if not (found and (existing := _member(found[1], name))):
        raise ValueError(f"{name} is not written out under {section}")
    start, end = _span(text, found[1], *existing)
    if _is_inline(found[1]) and (comma := _COMMA.match(text, end)):
        end = comma.end()
    return (text[:start] if _is_inline(found[1]) else text[:start].rstrip()) + text[end:]


def _member(mapping: yaml.Node | None, name: str) -> tuple[yaml.Node, yaml.Node] | None:
    """Return the key and the value. Of two with one name, readers take the last."""
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else []
    return next(((key, value) for key, value in reversed(pairs) if key.value == name), None)


def _span(text: str, mapping: yaml.Node, key: yaml.Node, value: yaml.Node) -> tuple[int, int]:
    """Return where an entry starts and ends. In block style it ends with its last indented line."""
    if _is_inline(mapping):
        return key.start_mark.index, value.end_mark.index
    lines = re.compile(rf"[^\r\n]*(?:(?:[ \t]*\r?\n)+ {{{key.start_mark.column + 1},}}\S[^\r\n]*)*")
    return next(lines.finditer(text, key.start_mark.index)).span()


def _put_inline(mapping: yaml.Node, name: str, value: object) -> Splice:
    return Splice(at=mapping.start_mark.index + 1, old="", new=_inline(name, value) + ", " * bool(mapping.value))


def _is_inline(node: yaml.Node | None) -> bool:
    return isinstance(node, yaml.MappingNode) and bool(node.flow_style)


def _column(mapping: yaml.Node | None) -> int:
    return int(mapping.value[0][0].start_mark.column) if isinstance(mapping, yaml.MappingNode) else 0


def _line_end(text: str, at: int) -> int:
    return next(_REST_OF_LINE.finditer(text, at)).end()


def _inline(name: str, value: object) -> str:
    return f"{name}: {json.dumps(value, ensure_ascii=False)}"


def _block(value: object, column: int) -> str:
    dumped = yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=float("inf"))
    return textwrap.indent(dumped.rstrip("\n"), " " * column)


def _splice(text: str, start: int, end: int, new: str) -> Splice:
    return Splice(at=start, old=text[start:end], new=new.replace("\n", newline_of(text)))
