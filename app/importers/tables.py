"""CSV and its relatives: a column for the text, and any others named as a record's fields are."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from muniment.app.importers.native import FIELDS, field_name, to_found
from muniment.app.importers.phrasing import classify, kind_named
from muniment.app.importers.sources import Source, require_text
from muniment.app.importers.statuses import state_of
from muniment.models.errors import BadInput
from muniment.models.fields import listed
from muniment.models.imports import Found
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
                    yield _found(where, header, cells)
            except csv.Error as error:
                fault = "A cell is far too long" if "limit" in str(error) else "Its quotation marks do not pair up"
                yield Skipped(
                    where=where, why=f"{fault}, so it was not read, up to line {header.line + rows.line_num}."
                )
            except BadInput as error:
                yield Skipped(where=where, why=str(error) if "UTF-8" in error.cause else error.cause)


def find_header(source: Source) -> Header | None:
    """The row, and the separator, under which most headings are known. Titles above it are passed over."""
    wanted = (field_name(source.options.column),) if source.options.column else _TEXT
    found = []
    widest = dict.fromkeys(_SEPARATORS, 0)
    for line, text in enumerate(islice(io.StringIO(source.head), _ROWS_ABOVE_HEADER), 1):
        for separator in _SEPARATORS:
            written = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
            names = [field_name(each) for each in written]
            # Under a row as wide as its own, a word such as "fact" is a value and not a heading.
            is_data, widest[separator] = (
                widest[separator] >= len(names) > 1,
                max(widest[separator], sum(map(bool, names))),
            )
            usable = (name for name in wanted if name in names and not (is_data and kind_named(name)))
            if text_column := next(usable, None):
                names = ["content" if name == text_column else _OTHER_NAMES.get(name, name) for name in names]
                rank = len(_KNOWN.intersection(names)), -wanted.index(text_column), len(names), -line
                found.append((rank, Header(separator, line, written, names)))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _found(where: str, header: Header, cells: list[str]) -> Found:
    require_text("".join(cells))
    if len(header.names) == 1:
        cells = [header.separator.join(cells)]
    if any(map(str.strip, cells[len(header.names) :])):
        raise BadInput(f"It has more cells than the header; quote any text that holds {header.separator!r}.", "")
    row = {name: cell.strip() for name, cell in zip(header.names, cells, strict=False) if cell.strip()}
    fields: dict[str, object] = {"promotion_state": state_of(row.get("status", "")), **row}
    tags = listed(re.sub(r"[;|]", ",", row.get("tags", "")))
    category = kind_named(row.get("category"))
    if isinstance(tags, list):
        fields["tags"] = [*tags, row["category"]] if "category" in row and not category else tags
    if "kind" not in row:
        kind, stakes = classify(row.get("content", ""), category or Kind.FACT)
        fields = {"kind": kind, "stakes": stakes, **fields}
    return to_found(where, fields)
