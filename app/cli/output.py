"""What commands print. Memory text is always plain text: never markup, never a terminal's control codes."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import orjson

from muniment.models.progress import Progress, silent
from muniment.models.record import Record
from muniment.models.value import Value

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_json(value: object) -> None:
    """One JSON value, of plain data and `Value`s at any depth."""
    print(orjson.dumps(value, default=Value.as_json).decode())


def say(text: str) -> None:
    print(_plain(text))


def answer(value: object, words: str, as_json: bool) -> None:
    """The value for a script, or the words for a person."""
    if as_json:
        print_json(value)
    else:
        say(words)


def complain(text: str) -> None:
    print(f"muniment: {_plain(text)}", file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> None:
    """The last column wraps; ids and words before it never do."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        table.add_column(heading, no_wrap=heading != headings[-1], overflow="fold")
    for row in rows:
        table.add_row(*(Text(_plain(str(cell))) for cell in row))
    if table.row_count:
        Console(width=None if sys.stdout.isatty() else 160).print(table)
    else:
        say(empty)


def print_records(records: Sequence[Record], as_json: bool, empty: str) -> None:
    if as_json:
        print_json(records)
        return
    rows = (
        (each.id, each.standing.label + "*" * each.must_keep, each.kind.label, each.scope or "-", each.content)
        for each in records
    )
    print_table(("Id", "Standing", "Kind", "Scope", "Memory"), rows, empty)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On stderr, and only for a person at a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Working", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)


def _plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)
