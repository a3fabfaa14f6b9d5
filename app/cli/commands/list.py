from muniment.app.actions.library.records import Listing, list_records
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import AsOf, Branch, Json, Scope, State, ValidAt
from muniment.app.cli.output import print_records


def command(
    state: State = None,
    scope: Scope = None,
    branch: Branch = None,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    as_json: Json = False,
) -> None:
    """List the memory in force, or all of one promotion state. A star marks must-keep."""
    listing = Listing.parse({"state": state, "scope": scope, "branch": branch, "as_of": as_of, "valid_at": valid_at})
    with Workspace.open() as workspace:
        print_records(list_records(workspace, listing), as_json, "No memory matches.")
