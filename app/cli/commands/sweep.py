from muniment.app.actions.analysis.sweep import sweep
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, Scope
from muniment.app.cli.output import answer_in_table, progress_bar
from muniment.models.scopes import parse_scope


def command(scope: Scope = None, as_json: Json = False) -> None:
    """List the memories in force that contradict or repeat each other. Settle them with supersede, merge or combine."""
    with Workspace.open() as workspace, progress_bar() as progress:
        found = sweep(workspace, parse_scope(scope or ""), progress)
    rows = (
        row
        for each in found
        for row in ((each.relation, each.one.id, each.one.content), ("", each.other.id, each.other.content))
    )
    answer_in_table(found, ("Likely", "Id", "Memory"), rows, "No repeats or contradictions were found.", as_json)
