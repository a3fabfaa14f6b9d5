"""Commands print through these functions. Memory text is always plain, with no markup and no control codes."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import TypeAlias

import orjson

from muniment.models.memories.claim import Receipt
from muniment.models.progress import Progress, silent
from muniment.models.record import Record
from muniment.models.value import Value

Rows: TypeAlias = Iterable[Sequence[object]]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_json(value: object) -> None:
    """Print one JSON value, which may hold plain data and `Value`s at any depth."""
    print(orjson.dumps(value, default=Value.as_json).decode())


def say(text: str) -> None:
    print(_plain(text))


def answer(value: object, words: str, as_json: bool) -> None:
    """Print the value for a script, or the words for a person."""
    if as_json:
        print_json(value)
    else:
        say(words)


def can_ask() -> bool:
    """Say whether a person is at a terminal to answer a question. A program without a console has no stdin at all."""
    return bool(sys.stdin and sys.stdin.isatty())


def complain(text: str) -> None:
    print(f"muniment: {_plain(text)}", file=sys.stderr)


def answer_in_table(value: object, headings: Sequence[str], rows: Rows, empty: str, as_json: bool) -> None:
    """Print the value for a script, or its rows for a person."""
    if as_json:
        print_json(value)
    else:
        print_table(headings, rows, empty)


def print_table(headings: Sequence[str], rows: Rows, empty: str) -> None:
    cells = [[_plain(str(cell)) for cell in row] for row in rows]
    if not cells:
        say(empty)
    elif sys.stdout.isatty():
        _print_wrapped(headings, cells)
    else:
        _print_whole([headings, *cells])


def print_records(records: Sequence[Record], as_json: bool, empty: str) -> None:
    rows = (
        (each.id, each.standing.label + "*" * each.must_keep, each.kind.label, each.scope or "-", each.content)
        for each in records
    )
    answer_in_table(records, ("Id", "Standing", "Kind", "Scope", "Memory"), rows, empty, as_json)


def in_words(receipts: Sequence[Receipt]) -> str:
    """Return a line for each receipt, and then whatever else their proposer must know."""
    lines = [f"{each.id}: {', '.join(word.label for word in (each.state, *each.flags))}" for each in receipts]
    lines += [f"  similar to {memory.id}: {memory.content}" for each in receipts for memory in each.similar]
    return "\n".join([*lines, *dict.fromkeys(each.note for each in receipts if each.note)])


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show progress on stderr, but only to a person at a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Working", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)


def _print_wrapped(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """At a terminal the last column wraps; ids and words before it never do."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        table.add_column(heading, no_wrap=heading != headings[-1], overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)


def _print_whole(rows: Sequence[Sequence[str]]) -> None:
    """In a pipe no line is wrapped, so that a search for a sentence finds it."""
    widths = [max(map(len, column)) + 2 for column in zip_longest(*rows, fillvalue="")]
    for *labels, text in rows:
        start = "".join(map(str.ljust, labels, widths))
        print((start + text.replace("\n", "\n" + " " * len(start))).rstrip())


def _plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)
