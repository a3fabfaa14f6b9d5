"""This feature offers audits, backups and changing the passphrase."""

from functools import partial

from muniment.models.safety import Audit
from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Feature, Mount, Reaction
from muniment.ui.page_context import PageContext
from muniment.ui.pages.safety import verbs
from muniment.ui.pages.safety.page import SafetyPage
from muniment.ui.places import Place
from muniment.ui.words import tr


def _commands(context: PageContext) -> list[Command]:
    return [
        Command(tr("Back up now"), partial(verbs.back_up_now, context), menu=Menu.FILE),
        Command(tr("Save a backup as…"), partial(verbs.save_backup, context), menu=Menu.FILE),
        Command(
            tr("Restore a backup…"),
            partial(context.restore_asked.emit, ""),
            menu=Menu.FILE,
            enabled=lambda: not context.is_sample,
        ),
        Command(tr("Audit the ledger"), partial(verbs.audit_now, context)),
        Command(tr("Change passphrase…"), partial(verbs.change_passphrase, context)),
        Command(tr("New recovery code…"), partial(verbs.new_recovery_code, context)),
    ]


FEATURE = Feature(
    pages=[Mount(Place.SETTINGS, SafetyPage, tr("Safety"))],
    commands=_commands,
    reactions=[Reaction("Audit", Audit, verbs.warn_of_failure)],
)
