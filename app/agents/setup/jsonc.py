"""This module edits JSON in place, so that comments, trailing commas, order and spacing all survive."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from muniment.app.agents.setup.splices import Splice
from muniment.models.text import newline_of

Steps = Sequence[str | int]

_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*[\s\S]*?\*/|\A\ufeff")
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    name: str | int
    start: int
    value: int
    end: int


def parse(text: str) -> Any:
    """Return the file's value, or raise ValueError. A file with nothing in it is an empty object."""
    plain = _plain(text)
    return json.loads(plain) if plain.strip() else {}


def put(text: str, steps: Steps, value: object) -> Splice:
    """Set the value at a path, making what leads to it. An index past the end of a list appends."""
    plain = _plain(text)
    if not plain.strip():
        opening = "\n" * bool(text.strip("\ufeff") and not text.endswith("\n"))
        whole = opening + _rendered(_nested(steps, value), "", "  ") + "\n"
        return Splice(at=len(text), old="", new=whole.replace("\n", newline_of(text)))
    unit = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "
    at = plain.index("{")
    for depth, step in enumerate(steps):
        members, closer = _members(plain, at)
        if (member := _named(members, step)) is None:
            label = "" if isinstance(step, int) else f"{json.dumps(step)}: "
            entry = label + _rendered(_nested(steps[depth + 1 :], value), unit * (depth + 1), unit)
            lines = f"\n{unit * (depth + 1)}{entry}" + ("" if members else f"\n{unit * depth}")
            return _appended(text, members, closer, lines.replace("\n", newline_of(text)))
        at = member.value
    end = _DECODER.raw_decode(plain, at)[1]
    return Splice(
        at=at, old=text[at:end], new=_rendered(value, unit * len(steps), unit).replace("\n", newline_of(text))
    )


def remove(text: str, steps: Steps) -> str:
    """Take out the member at a path that exists, with one comma."""
    plain = _plain(text)
    at = plain.index("{")
    for step in steps:
        members = _members(plain, at)[0]
        if (member := _named(members, step)) is None:
            return text
        at = member.value
    assert member is not None
    uncommented = _COMMENT.sub(_blank, text)
    after, before = uncommented[member.end :], uncommented[: member.start].rstrip()
    alone = bool(re.match(r"[ \t]*,?[ \t]*\r?\n", text[member.end :]))
    kept = text[: member.start].rstrip() if alone else text[: member.start]
    if after.lstrip().startswith(","):
        comma = member.end + after.index(",")
        return kept + text[member.end : comma] + text[comma + 1 :]
    if before.endswith(","):
        kept = kept[: len(before) - 1] + kept[len(before) :]
    return kept + text[member.end :]


def _appended(text: str, members: Sequence[_Member], closer: int, lines: str) -> Splice:
    """The comma follows the last value, and the new lines follow any comment on it."""
    end = len(text[:closer].rstrip())
    if not members:
        return Splice(at=end, old="", new=lines)
    rest = text[members[-1].end : end]
    has_comma = "," in _COMMENT.sub("", rest)
    return Splice(at=members[-1].end, old=rest, new=f"{rest}{lines}," if has_comma else f",{rest}{lines}")


def _members(plain: str, opener: int) -> tuple[list[_Member], int]:
    """Return the members of the object or list that opens here, and where it closes."""
    members: list[_Member] = []
    at = _skip(plain, opener + 1)
    while plain[at] not in "]}":
        name, value = len(members), at
        if plain[opener] == "{":
            name, colon = _DECODER.raw_decode(plain, at)
            value = _skip(plain, colon)
        members.append(_Member(name, at, value, _DECODER.raw_decode(plain, value)[1]))
        at = _skip(plain, members[-1].end)
    return members, at


def _named(members: Sequence[_Member], step: str | int) -> _Member | None:
    """Of two with one name, readers take the last."""
    return next((member for member in reversed(members) if member.name == step), None)


def _skip(plain: str, at: int) -> int:
    return found.end() if (found := _BETWEEN.match(plain, at)) else at


def _nested(steps: Steps, value: object) -> object:
    for step in reversed(steps):
        value = [value] if isinstance(step, int) else {step: value}
    return value


def _rendered(value: object, margin: str, unit: str) -> str:
    return json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", "\n" + margin)


def _plain(text: str) -> str:
    """Return strict JSON, with every character where it was."""
    return _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, text))


def _blank(match: re.Match[str]) -> str:
    return match[1] or re.sub(r"[^\n]", " ", match[0])
