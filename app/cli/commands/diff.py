from typing import Annotated

from typer import Option

from muniment.app.actions.library.diff import compare
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, Scope
from muniment.app.cli.output import answer_in_table
from muniment.models.instants import local
from muniment.models.memories.difference import Difference
from muniment.models.scopes import parse_scope


def command(
    start: Annotated[
        str, Option("--from", help="A time (a bare date counts that whole day), a packet's id, or branch:NAME.")
    ],
    end: Annotated[str | None, Option("--to", help="Another of the same sort, or canonical. By default, now.")] = None,
    scope: Scope = None,
    as_json: Json = False,
) -> None:
    """Show typed changes between two times, two packets or two branches. `canonical` names the main line."""
    with Workspace.open() as workspace:
        found = compare(workspace, start, end, parse_scope(scope or ""))
    answer_in_table(found, ("When", "Change", "Id", "Memory"), map(_row, found), "Nothing changed.", as_json)


def _row(change: Difference) -> tuple[str, ...]:
    notes = (
        change.branch and f"on branch {change.branch}",
        change.other and change.other not in change.why and f"see {change.other}",
        change.why,
    )
    text = "\n".join(filter(None, [change.content, *(f"> {note}" for note in notes if note)]))
    return "-" if change.at is None else local(change.at), change.type.label, change.id or "-", text
