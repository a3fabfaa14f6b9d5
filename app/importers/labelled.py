"""This module finds a labelled value, such as a status or a date, in the many ways that Markdown writes one."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

_EXAMPLES = re.compile(r"(?ms)^[ \t>]*(`{3,}|~{3,}).*?(?:^[ \t>]*\1|\Z)|<!--(?:(?!<!--).)*?-->")
_EMPHASIS_TAG = re.compile(r"(?i)</?(?:b|strong|em|i)>")
_BADGE = re.compile(r"(?:\[(?=!))?!\[([^\]\n]{0,200})\]\(([^)\s]{0,500})[^)\n]{0,200}\)(?:\]\([^)\n]{0,500}\))?")
_SHIELD = re.compile(r"/badge/(?:([^-/]*)-)?([^-/]+)-[^-/]+$")
_TABLE_HEAD = re.compile(r"(?m)^(.*\|.*)\n[ \t|:]*-[ \t|:-]*\n(.*\|.*)")
_NEXT_LABEL = re.compile(r"\s+[|·•]\s.*|\s*\|.*|\s+\*\*[\w ]+:.*|<br\W*>.*")
_NEAR_THE_TOP = 600
"""Further down, a column headed "Status" describes options or tasks rather than the document."""


def field_of(label: str, matter: Mapping[str, str], body: str) -> str:
    """Return the value whose label matches the pattern, from the front matter or else from the body."""
    if stated := next((value for name, value in matter.items() if value and re.fullmatch(label, name)), ""):
        return stated
    text = _BADGE.sub(_badge_as_label, _EMPHASIS_TAG.sub("**", _EXAMPLES.sub("", body)))
    return _in_column(label, text) or _in_line(label, text)


def with_badges_read(text: str) -> str:
    """Replace each badge with the word that it shows."""
    return _BADGE.sub(lambda badge: _badge_as_label(badge).strip().rpartition(": ")[2], text)


def _in_line(label: str, text: str) -> str:
    """The label opens a line, a quotation, a heading or a table's row, or follows another field on its line."""
    opening = r"^[^\w\n]{0,12}|[|·•,;][ \t]*[*_]*|[ \t]\*\*"
    joint = r"[ \t]*[:：|][*_]*[ \t|]*|[ \t]+[-–—][ \t]+|(?:(?<=\*\*)|:\*\*)[ \t]*\n+"
    found = re.search(rf"(?im)(?:{opening})_*(?:{label})[*_]*(?:{joint})(\**[^\s*].*)", text)
    value = found[1] if found else ""
    is_placeholder = re.match(r"[\[{][^\]]*\|", value)  # A template's choices stand between bars.
    return value if is_placeholder else _NEXT_LABEL.sub("", value).strip()


def _in_column(label: str, text: str) -> str:
    """The label heads a column. A table of two columns whose first is the label is read as a row instead."""
    for table in _TABLE_HEAD.finditer(text):
        heads, cells = ([cell.strip(" \t*_:") for cell in row.strip().strip("|").split("|")] for row in table.groups())
        labels_rows = not heads[2:] and not _is_label(heads[-1])
        for head, cell in zip(heads, cells, strict=False):
            if re.fullmatch(label, head, re.IGNORECASE) and not labels_rows and table.start() < _NEAR_THE_TOP:
                return cell
    return ""


def _is_label(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)status|date|(?:author|decider|owner)s?", text))


def _badge_as_label(badge: re.Match[str]) -> str:
    shield = _SHIELD.search(unquote(badge[2]).partition("?")[0])
    label, value = (shield[1] or badge[1], shield[2].replace("_", " ")) if shield else ("", badge[1])
    return f"\n{label}: {value}\n" if label else f"\n{value}\n"
