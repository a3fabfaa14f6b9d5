"""Both `connect` and `disconnect` show the diff, ask a person who is there, and then make the change."""

from collections.abc import Callable
from typing import Annotated

import typer

from muniment.app.agents.setup.clients import CLIENTS
from muniment.app.agents.setup.connection import Plan, carry_out
from muniment.app.cli.output import can_ask, complain, print_json, say

ClientName = Annotated[str, typer.Argument(metavar="CLIENT", help=f"One of {', '.join(CLIENTS)}.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the change, and make none.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask, even at a terminal.")]


def change_client(
    make_plan: Callable[[], Plan], check: Callable[[], str | None], *, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """`check` runs before anything is written, and may return a warning."""
    plan = make_plan()
    warning = None
    if plan.changed and not as_json:
        say(plan.diff)
    if not dry_run:
        if plan.changed and not (yes or as_json) and can_ask():
            typer.confirm("Make this change?", default=True, abort=True)
        warning = check()
        carry_out(plan := make_plan())
    if warning:
        complain(f"The server starts, but may not be able to answer. {warning}")
    if as_json:
        files = [str(path) for path in plan.changed]
        print_json({"client": plan.client.name, "files": files, "diff": plan.diff, "notes": plan.notes})
    elif dry_run:
        say("Nothing was changed.")
    else:
        state = ("is connected", "was connected already") if plan.connects else ("is disconnected", "was not connected")
        say("\n".join([f"{plan.client.title} {state[not plan.changed]}.", *plan.notes]))
