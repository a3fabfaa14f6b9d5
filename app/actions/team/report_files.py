"""These functions write an auditor's report as a file, for a spreadsheet or a program."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from muniment.app.keys.files import write_private
from muniment.models.errors import BadInput
from muniment.models.instants import iso
from muniment.models.team.report import ServedItem, Serving

_OF_SERVING = ("served_at", "agent", "packet_id", "how", "purpose", "scope", "issued_by")
_OF_ITEM = ("id", "words", "approved_by", "approved_at", "since", "since_at", "since_by")
_FORMULA_MARKS = tuple("=+-@\t\r")


def save_report(servings: Sequence[Serving], path: Path) -> None:
    """Write the format that the file's name ends in. Excel reads a CSV file as UTF-8 only if it starts with a mark."""
    match path.suffix.lower():
        case ".csv":
            write_private(path, as_csv(servings).encode("utf-8-sig"))
        case ".json":
            write_private(path, TypeAdapter(list[Serving]).dump_json(list(servings), indent=2))
        case _:
            raise BadInput(f"{path.name} does not name a format.", "End the file's name in .csv or .json.")


def as_csv(servings: Sequence[Serving]) -> str:
    """Write a row for each item of each serving. No cell can pass for a spreadsheet's formula."""
    file = io.StringIO()
    writer = csv.DictWriter(file, (*_OF_SERVING, *_OF_ITEM))
    writer.writeheader()
    for serving in servings:
        shared = {"served_at": iso(serving.at), **serving.model_dump(include=set(_OF_SERVING))}
        for row in [shared | _cells(item) for item in serving.items] or [shared]:
            writer.writerow({name: "'" * cell.startswith(_FORMULA_MARKS) + cell for name, cell in row.items()})
    return file.getvalue()


def _cells(item: ServedItem) -> dict[str, str]:
    cells = {
        "id": item.id,
        "words": item.words,
        "approved_by": "; ".join(each.by for each in item.approvals),
        "approved_at": "; ".join(iso(each.at) for each in item.approvals),
    }
    if fate := item.since:
        cells |= {
            "since": fate.standing.label,
            "since_at": "" if fate.at is None else iso(fate.at),
            "since_by": fate.by,
        }
    return cells
