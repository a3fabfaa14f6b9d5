"""This module writes Muniment's Markdown export and reads it back, so that an edit of it proposes new versions."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from muniment.app.importers.native import to_found
from muniment.app.importers.phrasing import kind_named
from muniment.app.importers.sources import Source
from muniment.app.ledger.encoding import letters
from muniment.models.errors import BadInput
from muniment.models.files.imports import Found
from muniment.models.instants import iso
from muniment.models.omissions import Remark, Skipped
from muniment.models.record import Record
from muniment.models.vocabulary import Guard, Level

_MARK = re.compile(r"(?:.*\n){0,20}?[\ufeff \t]*<!-- muniment:export (\w+) -->")  # An editor may put a title above it.
_EVERYWHERE = "(everywhere)"
_DETAILS = {
    "Source": "source",
    "Use": "use_guidance",
    "Revisit": "reopen_conditions",
    "True until": "valid_to",
    "Confidence": "confidence",
    "Tags": "tags",
    "Topic": "topic",
    "Guard": "guard",
}
_LISTED = {"Path": "paths", "Command": "commands"}
"""These details take a line for each value, since a glob or a command may hold a comma."""
_NAMED = re.compile(r"\s*<!-- (\w+) (\w+) ([^\n]+?) -->")
_DETAIL = re.compile(rf"(?m)^- ({'|'.join(_DETAILS | _LISTED)}): (.*)")
_ITEM = re.compile(r"(?m)^(?:(#{2,3}) (.*)|[-*+] (.*(?:\n(?:[ \t]+.*|(?=\n)))*)|(?!# |<!--)[ \t]*\S.*)")
_CODE = r"(?m)(^```[^`\n]*\n(?s:.*?)^```$|(?<![`\\])`[^`\n]+`(?!`))"
_CODE_OR_MARKUP = re.compile(_CODE + r"|(\\*)(<|`|^#|(?<=!)\[)")
_CODE_OR_ESCAPED = re.compile(_CODE + r"|((?:\\\\)*)\\([<`#\[])")


def render(records: Iterable[Record]) -> str:
    lines = ["# Memory in force"]
    ordered = sorted(records, key=lambda record: (record.scope, record.kind.rank))
    for scope, within in groupby(ordered, lambda record: record.scope):
        lines += ["", f"## {scope or _EVERYWHERE}"]
        for kind, alike in groupby(within, lambda record: record.kind):
            lines += ["", f"### {kind.label.capitalize()}", "", *map(_item, alike)]
    body = "\n".join(lines) + "\n"
    return f"<!-- muniment:export {_seal(body)} -->\n{body}"


def is_export(text: str) -> bool:
    return bool(_MARK.match(text))


def was_edited(text: str) -> bool:
    mark = _MARK.match(text)
    return mark is not None and (mark[1] != _seal(text[mark.end() :]) or "\n" in mark[0].strip())


def read(source: Source) -> Iterator[Found | Skipped | Remark]:
    label, text = source.label, "\n".join(map(str.rstrip, source.document().split("\n")))
    headings: dict[str, object] = {}
    line, at = 1, 0
    for match in _ITEM.finditer(text):
        line, at = line + text.count("\n", at, match.start()), match.start()
        if match[1] == "##":
            headings = {"scope": match[2].replace(_EVERYWHERE, "")}
        elif match[1]:
            headings["kind"] = kind_named(match[2])
        elif match[3] is None:
            yield Remark(where=f"{label}:{line}", why="It is not a bullet, and an export's memories are its bullets.")
        else:
            try:
                yield to_found(f"{label}:{line}", headings | _fields(match[3].replace("\n  ", "\n")))
            except BadInput as error:
                yield Skipped(where=f"{label}:{line}", why=error.cause)


def _item(record: Record) -> str:
    """A comment, which readers do not see, names the lineage and keeps what an edit must not lose."""
    lineage = record.object_id.replace("-->", "").replace("\n", " ")
    gap = "\n" if "\n" in record.content else " "
    lines = [f"{_escaped(record.content)}{gap}<!-- {record.stakes} {record.boundary} {lineage} -->"]
    details = _details(record)
    lines += [
        f"- {name}: {_escaped(' '.join(details[field].split()))}" for name, field in _DETAILS.items() if details[field]
    ]
    lines += [
        f"- {name}: {_as_code(each)}" for name, field in _LISTED.items() for each in getattr(record.applies_when, field)
    ]
    return "- " + "\n".join(lines).replace("\n", "\n  ")


def _details(record: Record) -> dict[str, str]:
    """Return what a person chose, and not a review date that the policy supplied or an end that a successor set."""
    end = None if record.superseded_by else record.valid_time.end
    return {
        "source": record.provenance.source,
        "use_guidance": record.use_guidance,
        "reopen_conditions": "" if record.review_by else record.reopen_conditions,
        "valid_to": "" if end is None else iso(end).removesuffix("T23:59:59.999Z"),
        "confidence": "" if record.confidence is Level.MEDIUM else record.confidence,
        "tags": ", ".join(record.tags),
        "topic": record.applies_when.topic,
        "guard": "" if record.guard is Guard.REMIND else record.guard,
    }


def _fields(item: str) -> dict[str, object]:
    named = [*_NAMED.finditer(item)]
    if not named:
        return {"content": _unescaped(item)}
    stakes, boundary, lineage = named[-1].groups()
    written = _DETAIL.findall(item, named[-1].end())
    details: dict[str, object] = {_DETAILS[name]: _unescaped(text) for name, text in written if name in _DETAILS}
    for label, field in _LISTED.items():
        if values := [_from_code(text) for name, text in written if name == label]:
            details[field] = values
    appended = item[named[-1].end() :].partition("\n")[0]  # A person may type at the line's end, after the comment.
    content = _unescaped(item[: named[-1].start()] + appended)
    return {**details, "content": content, "stakes": stakes, "boundary": boundary, "object_id": lineage}


def _as_code(text: str) -> str:
    """A glob's stars would otherwise be shown as bold type."""
    return _escaped(text if "`" in text else f"`{text}`")


def _from_code(text: str) -> str:
    return re.sub(r"^`([^`]+)`$", r"\1", _unescaped(text))


def _escaped(text: str) -> str:
    """Outside code, no text may become a tag, an image that loads, or a heading."""
    return _CODE_OR_MARKUP.sub(lambda match: match[1] or f"{match[2] * 2}\\{match[3]}", text)


def _unescaped(text: str) -> str:
    return _CODE_OR_ESCAPED.sub(lambda match: match[1] or match[2][::2] + match[3], text)


def _seal(body: str) -> str:
    return letters(" ".join(body.split()).encode(errors="replace"))
