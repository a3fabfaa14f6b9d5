"""Every background job is listed here. The window shows a job's reports through a `Reaction` of a feature."""

import time

from muniment.app.actions.delegation.cooling import cool
from muniment.app.actions.delegation.rules import apply_rules
from muniment.app.actions.intake.drop_folder import sweep
from muniment.app.actions.packets.old_manifests import drop_old_manifests
from muniment.app.actions.packets.seeds import expire_seeds
from muniment.app.actions.safety.erasure import scrub
from muniment.app.actions.safety.health import check_up_if_due, health
from muniment.app.actions.team.sync import RECHECKED_IN_BACKGROUND, has_mirror, sync
from muniment.app.actions.tracking.watching import look
from muniment.app.actions.workspace import Workspace
from muniment.app.runtime.scheduler import Job
from muniment.models.progress import Progress
from muniment.models.safety import Audit


def _sync(workspace: Workspace, progress: Progress) -> None:
    if has_mirror(workspace):
        sync(workspace, recheck=RECHECKED_IN_BACKGROUND, progress=progress)


def _back_up(workspace: Workspace, progress: Progress) -> None:
    scrub(workspace)
    workspace.keep_safe()


def _analyse(workspace: Workspace, progress: Progress) -> int | None:
    """Analyse a few batches. If there were any, return the time, which makes each report differ from the last."""
    from muniment.app.actions.analysis.analyse import analyse  # An agent's own process never needs numpy.

    done = analyse(workspace, progress, briefly=True)
    return time.time_ns() if done.compared or done.embedded else None


def _audit(workspace: Workspace, progress: Progress) -> Audit | None:
    """Return the latest audit for as long as it stands failed, so that a window opened later still learns of it."""
    found = check_up_if_due(workspace, progress)
    if found is None and (checkup := health(workspace).checkup):
        found = checkup.audit
    return found if found and not found.ok else None


JOBS = (
    Job("Postponed writes", lambda workspace, _: workspace.take_in_postponed(), every=2, essential=True),
    Job("Dropped returns", lambda workspace, _: sweep(workspace), every=2, essential=True),
    Job("Tracked files", lambda workspace, _: look(workspace) or None, every=20),
    Job("Rules", lambda workspace, _: apply_rules(workspace), every=600, on_change=True, essential=True),
    Job("Expired seeds", lambda workspace, _: expire_seeds(workspace), every=60, essential=True),
    Job("Sync", _sync, every=15, on_change=True, essential=True),
    Job("Backup", _back_up, every=60, first_after=20, essential=True),
    Job("Analysis", _analyse, every=300, on_change=True),
    Job("Heard phrases", lambda workspace, _: workspace.heard.forget_old(workspace.world.clock()), every=600),
    Job("Cooling", lambda workspace, _: cool(workspace), every=3600, first_after=20),
    Job("Old manifests", lambda workspace, _: drop_old_manifests(workspace), every=86_400, first_after=60),
    Job("Audit", _audit, every=120, first_after=90),
)
"""The last round takes them in this order, so whatever proposes or decides comes before the sync."""

ESSENTIAL_JOBS = tuple(job for job in JOBS if job.essential)
