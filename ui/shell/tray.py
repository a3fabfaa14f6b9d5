"""The tray icon has a badge for what needs the person, and shows at most one message a day."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from muniment.models.instants import local
from muniment.models.vocabulary import Queue
from muniment.ui.commands import Command, CommandMenu
from muniment.ui.page_context import PageContext
from muniment.ui.preferences import DIGEST, DIGEST_DAY
from muniment.ui.theme import LIGHT, font
from muniment.ui.words import RESOURCES, counted, tr

_SIDE = 64


class Tray(QSystemTrayIcon):
    """It says numbers only, since notifications show on a locked screen."""

    def __init__(self, context: PageContext, come_forward: Callable[[], object]) -> None:
        super().__init__(_badged(0), context)
        self._context = context
        menu = CommandMenu("", context.window)
        leave = Command(tr("Quit"), lambda: QApplication.exit(0))
        menu.fill([Command(tr("Open Muniment"), come_forward), Command(tr("Lock"), context.lock.lock), leave])
        self.setContextMenu(menu)
        self.activated.connect(lambda why: why is QSystemTrayIcon.ActivationReason.Context or come_forward())
        self.messageClicked.connect(come_forward)
        context.queues.loaded.connect(self._update)

    def _update(self) -> None:
        context, waiting = self._context, self._context.queues.needs_you
        summary = (
            counted("{n} item needs you.", "{n} items need you.", waiting) if waiting else tr("Nothing needs you.")
        )
        self.setIcon(_badged(waiting))
        self.setToolTip(f"Muniment: {summary}")
        today = local(context.now(), "%Y-%m-%d")
        if waiting and context.preferences.get(DIGEST) and context.preferences.get(DIGEST_DAY) != today:
            context.preferences.put(DIGEST_DAY, today)
            if not context.window.isActiveWindow():
                routine = len(context.queues.of(Queue.ROUTINE))
                rest = counted(" {n} routine proposal can wait.", " {n} routine proposals can wait.", routine)
                self.showMessage("Muniment", summary + (rest if routine else ""), _badged(0))


def _badged(count: int) -> QIcon:
    picture = QIcon(str(RESOURCES / "icon.svg")).pixmap(_SIDE, _SIDE)
    if count:
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            badge = QRect(_SIDE - 42, _SIDE - 42, 42, 42)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(LIGHT.danger))
            painter.drawEllipse(badge)
            painter.setPen(QColor(LIGHT.on_primary))
            painter.setFont(font(28 if count < 100 else 19, QFont.Weight.Bold))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(count) if count < 100 else "99+")
    return QIcon(picture)
