"""This module syncs on request, and shows how the mirror stands."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from muniment.app.actions.team.overview import mirror_status
from muniment.app.actions.team.sync import sync
from muniment.models.mirror import MirrorDamaged, Synced
from muniment.models.team.status import MirrorStatus
from muniment.ui.page_context import PageContext
from muniment.ui.theme import Tone
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import confirm
from muniment.ui.widgets.layout import column, frame, row
from muniment.ui.widgets.notices import Banner
from muniment.ui.widgets.text import Elided, label
from muniment.ui.words import ago, counted, tr

_POLL_MILLISECONDS = 3000


def sync_now(context: PageContext, *, repair: bool = False, said: str = "") -> None:
    """Sync, and then show `said` or else the figures."""

    def done(synced: Synced) -> None:
        figures = tr("Synced: {received:,} received, {sent:,} sent.").format(received=synced.received, sent=synced.sent)
        context.say(said or (figures if synced.received or synced.sent else tr("Synced. Nothing was new.")))

    def failed(error: Exception) -> None:
        if isinstance(error, MirrorDamaged) and not repair:
            advice = tr(
                "Nothing here was harmed. A repair fills the mirror anew, and teammates then add what it lacks."
            )
            again = partial(sync_now, context, repair=True)
            confirm(context.window, tr("The mirror is damaged"), f"{error.cause}\n\n{advice}", tr("Repair"), again)
        else:
            context.fail(error)

    context.write(lambda workspace, progress: sync(workspace, repair=repair, progress=progress), done, failed=failed)


class MirrorStrip(QWidget):
    """A sync that brings nothing moves no event, so this looks for itself while it is shown."""

    def __init__(self, context: PageContext, key: str = "F5") -> None:
        super().__init__()
        self._context = context
        self.state, self.address, self.trouble = label(role="strong"), Elided(role="muted"), Banner()
        words = column(self.state, self.address, spacing=3)
        button = Button(tr("Sync now"), partial(sync_now, context), hint=key)
        self.setLayout(column(frame(row(words, button, margins=(17, 12, 17, 12), grow=words), "card"), self.trouble))
        timer = QTimer(self, interval=_POLL_MILLISECONDS)
        timer.timeout.connect(self._poll)
        timer.start()

    def display(self, status: MirrorStatus) -> None:
        now, last = self._context.now(), status.last_sync
        when = tr("Not synced yet") if last is None else tr("Last sync {ago}").format(ago=ago(last, now))
        waiting = counted("{n} event not yet mirrored", "{n} events not yet mirrored", status.unmirrored)
        self.state.setText(" · ".join([when, waiting if status.unmirrored else tr("nothing waits to be sent")]))
        self.address.setText(status.mirror or "")
        if status.failure:
            self.trouble.display(tr("Sync failed"), status.failure, Tone.WARNING)
        elif status.warnings:
            self.trouble.display(tr("Needs attention"), " ".join(status.warnings), Tone.WARNING)
        else:
            self.trouble.display("")

    def _poll(self) -> None:
        if self.isVisible():
            self._context.read(mirror_status, self.display, latest=self)
