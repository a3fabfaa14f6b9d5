from collections.abc import Iterable
from typing import Annotated

from typer import Option

from muniment.app.actions.library.log import LogEntry, log
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import MOST_LISTED, Json
from muniment.app.cli.output import print_json, print_table
from muniment.models.instants import local


def command(
    limit: Annotated[int | None, Option(min=1, max=MOST_LISTED, help="Only the latest so many.")] = None,
    as_json: Json = False,
) -> None:
    """List the signed events, oldest first."""
    with Workspace.open() as workspace:
        entries = log(workspace, limit)
    if as_json:
        print_json(entries)
    else:
        print_log(entries)


def print_log(entries: Iterable[LogEntry]) -> None:
    rows = (
        (
            each.id[:12],
            local(each.at),
            each.by,
            " ".join((each.what, *each.memories, each.reason and f"({each.reason})")),
        )
        for each in entries
    )
    print_table(("Event", "When", "By", "What"), rows, "Nothing has happened yet.")
