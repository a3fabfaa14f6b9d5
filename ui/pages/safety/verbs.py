"""The Safety page's buttons, and the same commands in the menus, call these."""

from functools import partial
from pathlib import Path

from muniment.app.actions.review.mend import accept_past_faults, mend
from muniment.app.actions.review.recover import change_secrets
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.safety.audit import rebuild
from muniment.app.actions.safety.backups import back_up
from muniment.app.actions.safety.health import check_up
from muniment.models.errors import BadInput
from muniment.models.instants import local
from muniment.models.safety import BACKUP_SUFFIX, Audit, SecretsChanged
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.dialog import Dialog, choose_path, inform
from muniment.ui.widgets.fields import secret
from muniment.ui.widgets.once import show_recovery_code
from muniment.ui.words import counted, tr


def back_up_now(context: PageContext, path: Path | None = None) -> None:
    context.write(
        lambda workspace, _: back_up(workspace, path),
        lambda backup: context.say(tr("Backed up to {path}").format(path=backup.path)),
    )


def save_backup(context: PageContext) -> None:
    name = local(context.now(), "%Y-%m-%d") + BACKUP_SUFFIX
    choose_path(context.window, tr("Save a backup"), partial(back_up_now, context), save_as=name)


def audit_now(context: PageContext) -> None:
    def audited(found: Audit) -> None:
        if found.ok:
            context.say(counted("All is well: {n} event checked.", "All is well: {n} events checked.", found.events))
        else:
            warn_of_failure(context, found)

    context.write(check_up, audited)


def rebuild_now(context: PageContext) -> None:
    context.write(rebuild, lambda _: audit_now(context))


def mend_now(context: PageContext) -> None:
    def mended(outcome: Outcome) -> None:
        context.report(outcome, tr("Mended what the audit found."))
        audit_now(context)

    context.decide(lambda reviewer, _: mend(reviewer), mended)


def accept_now(context: PageContext) -> None:
    context.decide(lambda reviewer, _: accept_past_faults(reviewer), lambda _: audit_now(context))


def warn_of_failure(context: PageContext, found: Audit) -> None:
    context.say(tr("The audit failed. See Safety, in Settings."))
    inform(context.window, tr("The audit found something wrong"), " ".join(found.remedies), "\n".join(found.problems))


def change_passphrase(context: PageContext) -> None:
    note = tr("The automatic backups change with it. Copies kept elsewhere still open with the old one.")
    dialog = Dialog(context.window, tr("Change passphrase"), tr("Change"), note)
    old = dialog.field(tr("Passphrase"), secret(tr("Or your recovery code")))
    new, again = (dialog.field(title, secret()) for title in (tr("New passphrase"), tr("Once more")))

    def submit() -> None:
        if new.text() != again.text():
            raise BadInput(tr("The two passphrases differ."), tr("Type them again."))
        _change(context, dialog, old.text(), new.text())

    dialog.ask(submit)


def new_recovery_code(context: PageContext) -> None:
    note = tr("The old code will no longer open this workspace or its automatic backups.")
    dialog = Dialog(context.window, tr("New recovery code"), tr("Make a new code"), note)
    typed = dialog.field(tr("Passphrase"), secret())
    dialog.ask(lambda: _change(context, dialog, typed.text(), None))


def _change(context: PageContext, dialog: Dialog, old: str, new: str | None) -> None:
    def changed(result: SecretsChanged) -> None:
        dialog.accept()
        context.say(tr("Recovery code changed.") if new is None else tr("Passphrase changed."))
        if result.stale_backups:
            inform(
                context.window, tr("Some backups keep the old one"), tr("Delete them."), "\n".join(result.stale_backups)
            )
        if result.recovery_code:
            show_recovery_code(context.window, result.recovery_code)

    context.write(
        lambda workspace, _: change_secrets(workspace, old, passphrase=new, recovery_code=new is None),
        changed,
        failed=dialog.refuse,
    )
