"""Audits, backups and the passphrase."""

from functools import partial

from muniment.app.actions.safety.erasure import scrub
from muniment.app.actions.safety.health import check_up_if_due
from muniment.app.actions.workspace import Workspace
from muniment.models.progress import Progress
from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Feature, Job, Mount
from muniment.ui.page_context import PageContext
from muniment.ui.pages.safety import verbs
from muniment.ui.pages.safety.page import SafetyPage
from muniment.ui.places import Place
from muniment.ui.words import tr


def _commands(context: PageContext) -> list[Command]:
    return [
        Command(tr("Back up now"), partial(verbs.back_up_now, context), menu=Menu.FILE),
        Command(tr("Save a backup as…"), partial(verbs.save_backup, context), menu=Menu.FILE),
        Command(tr("Audit the ledger"), partial(verbs.audit_now, context)),
        Command(tr("Change passphrase…"), partial(verbs.change_passphrase, context)),
        Command(tr("New recovery code…"), partial(verbs.new_recovery_code, context)),
    ]


def _keep_safe(workspace: Workspace, progress: Progress) -> None:
    scrub(workspace)
    workspace.keep_safe()


FEATURE = Feature(
    pages=[Mount(Place.SETTINGS, SafetyPage, tr("Safety"))],
    commands=_commands,
    jobs=[
        Job(tr("Backup"), _keep_safe, every=60, first_after=20),
        Job(tr("Audit"), check_up_if_due, every=3600, done=verbs.warn_if_failed, first_after=90),
    ],
)
