"""This module reads CSV and its relatives: a column for the text, and any others named as a record's fields are."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import orjson

from muniment.app.importers.native import FIELDS, field_name, to_found
from muniment.app.importers.phrasing import classify, kind_named
from muniment.app.importers.sources import Source, require_text, text_fault
from muniment.app.importers.statuses import state_of
from muniment.models.errors import BadInput
from muniment.models.fields import listed
from muniment.models.files.imports import Found
from muniment.models.memories.conditions import CONDITION_FIELDS
from muniment.models.omissions import Remark, Skipped
from muniment.models.vocabulary import Kind

_SEPARATORS = ",;\t|"
_TEXT = ("content", "text", "memory", "claim", "statement", "rule", "note", "fact", "decision", "notes", "description")
_OTHER_NAMES = {
    "type": "category",
    "state": "status",
    "date": "valid_from",
    "valid_time_from": "valid_from",
    "valid_time_to": "valid_to",
    "provenance_source": "source",
    "provenance_author": "author",
    "created_at": "recorded_at",
    "tag": "tags",
    "globs": "paths",
    **{f"applies_when_{name}": name for name in CONDITION_FIELDS},
}
_KNOWN = FIELDS | {"category", "status"}
_NO_ROW = re.compile(r"[\s`\x1a]*")
_ROWS_ABOVE_HEADER = 30


class Header(NamedTuple):
    separator: str
    line: int
    written: list[str]
    names: list[str]


def read(source: Source) -> Iterator[Found | Skipped | Remark]:
    header = find_header(source)
    if header is None:
        require_text(source.head)
        heading = repr(source.options.column) if source.options.column else f"{', '.join(_TEXT[:3])} or the like"
        raise BadInput(f"No column is headed {heading}.", "Rename the text's column, or name it with --column.")
    unread = [
        written for written, name in zip(header.written, header.names, strict=True) if name and name not in _KNOWN
    ]
    if unread:
        yield Remark(where=source.label, why=f"These columns are not fields, and were left out: {', '.join(unread)}.")
    yield from _rows(source, header)


def _rows(source: Source, header: Header) -> Iterator[Found | Skipped]:
    with source.open() as stream:
        lines, several = islice(stream, header.line, None), len(header.names) > 1
        rows = csv.reader(lines, delimiter=header.separator, skipinitialspace=several, strict=True)
        while True:
            where = f"{source.label}:{header.line + rows.line_num + 1}"
            try:
                cells = next(rows, None)
                if cells is None:
                    return
                if cells != header.written and not _NO_ROW.fullmatch("".join(cells)):
                    yield _row(where, header, cells)
            except csv.Error as error:
                fault = "A cell is far too long" if "limit" in str(error) else "Its quotation marks do not pair up"
                yield Skipped(
                    where=where, why=f"{fault}, so it was not read, up to line {header.line + rows.line_num}."
                )


def find_header(source: Source) -> Header | None:
    """Find the row, and the separator, under which most headings are known. Titles above it are passed over."""
    wanted = (field_name(source.options.column),) if source.options.column else _TEXT
    top = list(islice(io.StringIO(source.head), _ROWS_ABOVE_HEADER))
    ranked = [each for separator in _SEPARATORS for each in _possible_headers(top, separator, wanted)]
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _possible_headers(
    top: list[str], separator: str, wanted: Sequence[str]
) -> Iterator[tuple[tuple[int, ...], Header]]:
    """Yield each with its rank: by known headings, then the likelier name for the text, then width, then height."""
    widest = 0
    for line, text in enumerate(top, 1):
        written = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
        names = [field_name(each) for each in written]
        # Under a row as wide as its own, a word such as "fact" is a value and not a heading.
        is_data = widest >= len(names) > 1
        widest = max(widest, sum(map(bool, names)))
        usable = (name for name in wanted if name in names and not (is_data and kind_named(name)))
        if text_column := next(usable, None):
            names = ["content" if name == text_column else _OTHER_NAMES.get(name, name) for name in names]
            rank = len(_KNOWN.intersection(names)), -wanted.index(text_column), len(names), -line
            yield rank, Header(separator, line, written, names)


def _row(where: str, header: Header, cells: list[str]) -> Found | Skipped:
    if fault := text_fault("".join(cells)):
        return Skipped(where=where, why=str(fault))
    if len(header.names) == 1:
        cells = [header.separator.join(cells)]
    if any(map(str.strip, cells[len(header.names) :])):
        why = f"It has more cells than the header. Quote any text that holds {header.separator!r}."
        return Skipped(where=where, why=why)
    row = {name: cell.strip() for name, cell in zip(header.names, cells, strict=False) if cell.strip()}
    try:
        return to_found(where, _fields(row))
    except BadInput as error:
        return Skipped(where=where, why=error.cause)


def _fields(row: Mapping[str, str]) -> dict[str, object]:
    """What a table leaves unsaid is taken from its status and category, and from the text's wording."""
    fields: dict[str, object] = {"promotion_state": state_of(row.get("status", "")), **row}
    tags = listed(re.sub(r"[;|]", ",", row.get("tags", "")))
    category = kind_named(row.get("category"))
    if isinstance(tags, list):
        fields["tags"] = [*tags, row["category"]] if "category" in row and not category else tags
    if "applies_when" in row:
        fields["applies_when"] = _condition(row["applies_when"])
    if "kind" not in row:
        kind, stakes = classify(row.get("content", ""), category or Kind.FACT)
        fields = {"kind": kind, "stakes": stakes, **fields}
    return fields


def _condition(cell: str) -> object:
    """A script writes the whole field as JSON, and a person writes a topic in words."""
    try:
        return orjson.loads(cell) if cell.startswith("{") else {"topic": cell}
    except orjson.JSONDecodeError:
        raise BadInput("Bad applies_when: it is not JSON.", "Use columns headed paths, commands and topic.") from None
