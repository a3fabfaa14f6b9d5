"""The Safety tab shows the latest audit, the backups and the keys."""

from collections.abc import Callable
from functools import partial

from muniment.app.actions.safety.health import health
from muniment.models.safety import Audit, Backup, Checkup, Health
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.pages.safety import verbs
from muniment.ui.theme import Tone
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.layout import GUTTER, column, frame, row
from muniment.ui.widgets.notices import Banner, EmptyState, OrEmpty
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose, label
from muniment.ui.words import ago, counted, moment, tr

_PROBLEMS_SHOWN = 3


class SafetyPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.verdict, self.keys = Banner(), Prose(role="muted")
        self.rebuild = Button(tr("Rebuild the index"), partial(verbs.rebuild_now, context))
        self.mend = Button(tr("Mend"), partial(verbs.mend_now, context))
        self.accept = Button(tr("Leave as it is"), partial(verbs.accept_now, context))
        self.backups: Table[Backup] = Table(
            tr("Automatic backups"),
            {
                tr("Taken"): lambda backup: moment(backup.taken_at, context.now()),
                tr("Events"): lambda backup: f"{backup.events:,}",
                tr("File"): lambda backup: backup.path,
            },
        )
        self._backups = OrEmpty(self.backups, EmptyState(tr("No backup yet"), tr("One is taken on every day of use.")))
        about_backups = tr(
            "They are encrypted, and kept for 7 days, 4 weeks and 12 months, on this same disk. "
            "Save one elsewhere now and then: your passphrase or recovery code opens it on any machine, from "
            "the first run."
        )
        parts = (
            row(
                label(tr("Audit"), "strong"),
                None,
                self.mend,
                self.accept,
                self.rebuild,
                self._button(tr("Audit now"), verbs.audit_now),
            ),
            self.verdict,
            frame(role="rule"),
            row(
                label(tr("Keys"), "strong"),
                None,
                self._button(tr("New recovery code…"), verbs.new_recovery_code),
                self._button(tr("Change passphrase…"), verbs.change_passphrase),
            ),
            self.keys,
            frame(role="rule"),
            row(
                label(tr("Backups"), "strong"),
                None,
                *([] if context.is_sample else [Button(tr("Restore…"), self._restore_chosen)]),
                self._button(tr("Save a backup as…"), verbs.save_backup),
                self._button(tr("Back up now"), verbs.back_up_now),
            ),
            Prose(about_backups, "muted"),
            self._backups,
        )
        self.setLayout(column(*parts, spacing=12, margins=GUTTER, grow=self._backups))

    def refresh(self) -> None:
        self.context.read(health, self._display, latest=self)

    def _restore_chosen(self) -> None:
        self.context.restore_asked.emit(backup.path if (backup := self.backups.current) else "")

    def _button(self, title: str, verb: Callable[[PageContext], object]) -> Button:
        return Button(title, partial(verb, self.context))

    def _display(self, found: Health) -> None:
        self.verdict.display(*self._verdict(found.checkup))
        audit = found.checkup.audit if found.checkup else Audit(ok=True)
        self.rebuild.setVisible(not audit.ok and not audit.mendable)
        for button in (self.mend, self.accept):
            button.setVisible(audit.mendable)
        self.keys.setText(
            tr("This device's keys are in the system keyring.")
            if found.in_keyring
            else tr("This device's keys are in a file beside the database, so whoever has this disk can read it.")
        )
        self.backups.display(found.backups)
        self._backups.set_empty(not found.backups)

    def _verdict(self, checkup: Checkup | None) -> tuple[str, str, Tone]:
        if checkup is None:
            return (
                tr("Not audited yet"),
                tr("Every signature and table is checked daily, in the background."),
                Tone.PLAIN,
            )
        audit, when = checkup.audit, ago(checkup.at, self.context.now())
        if audit.ok:
            checked = counted("{n} event was checked {when}.", "{n} events were checked {when}.", audit.events)
            return tr("All is well"), checked.format(when=when), Tone.GOOD
        return tr("Something is wrong"), "\n".join((*audit.problems[:_PROBLEMS_SHOWN], *audit.remedies)), Tone.DANGER
