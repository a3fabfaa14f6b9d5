from typing import Annotated

from typer import Option

from muniment.app.actions.team.overview import disputes, mirror_status
from muniment.app.actions.team.sync import RECHECKED_WHEN_ASKED, sync
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import complain, print_json, progress_bar, say
from muniment.models.mirror import MirrorDamaged


def command(
    check: Annotated[bool, Option("--check", help="Also read and check every old segment.")] = False,
    repair: Annotated[bool, Option("--repair", help="Fill a damaged mirror anew from this device.")] = False,
    as_json: Json = False,
) -> None:
    """Exchange events with the team's mirror."""
    with Workspace.open() as workspace:
        try:
            with progress_bar() as progress:
                recheck = None if check else RECHECKED_WHEN_ASKED
                synced = sync(workspace, recheck=recheck, repair=repair, progress=progress)
        except MirrorDamaged as damage:
            if as_json:
                print_json({"ok": False, "problems": damage.problems})
            raise
        disputed, warnings = len(disputes(workspace)), mirror_status(workspace).warnings
    for warning in warnings:
        complain(warning)
    if as_json:
        print_json({"ok": True, "problems": [], **synced.as_json(), "disputes": disputed, "warnings": warnings})
    else:
        say(f"Events received: {synced.received:,}. Sent: {synced.sent:,}.")
        if disputed:
            say(f"Disputes to settle: {disputed:,}. See `muniment disputes`.")
