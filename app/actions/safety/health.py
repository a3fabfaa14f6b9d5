"""These actions say how safe the workspace is: its latest audit, its backups, and where its keys are."""

from contextlib import suppress

from muniment.app.actions.safety.audit import audit
from muniment.app.actions.safety.backups import automatic_backups
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.device import load_marker
from muniment.models.errors import MunimentError
from muniment.models.instants import DAY
from muniment.models.progress import Progress, silent
from muniment.models.safety import Audit, Checkup, Health

_LAST_AUDIT = "last audit"


def health(workspace: Workspace) -> Health:
    return Health(
        checkup=_last_checkup(workspace),
        backups=tuple(automatic_backups(workspace.home)),
        in_keyring=load_marker(workspace.home).keyring_entry is not None,
    )


def check_up(workspace: Workspace, progress: Progress = silent) -> Audit:
    """Run an audit, and remember its result if the database can still be written."""
    found = audit(workspace, progress)
    with suppress(MunimentError), workspace.writing() as change:
        change.settings.put(_LAST_AUDIT, Checkup(at=change.wall, audit=found).as_json())
    return found


def check_up_if_due(workspace: Workspace, progress: Progress = silent) -> Audit | None:
    """Run it once a day, since it reads everything."""
    last = _last_checkup(workspace)
    return None if last and 0 <= workspace.world.clock() - last.at < DAY else check_up(workspace, progress)


def _last_checkup(workspace: Workspace) -> Checkup | None:
    with workspace.reading() as view:
        stored: object = view.settings.get(_LAST_AUDIT, None)
    return Checkup.model_validate(stored) if stored else None
