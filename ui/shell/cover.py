"""While the window is locked, this cover takes the place of everything that could show a memory."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QDialog, QWidget
from shiboken6 import isValid

from muniment.ui.page_context import PageContext
from muniment.ui.preferences import HIDE_AT_START
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.notices import EmptyState
from muniment.ui.words import tr


class Cover(EmptyState):
    """The window starts without the key. It is covered then only if the person has asked for that."""

    toggled = Signal()

    def __init__(self, context: PageContext) -> None:
        unlock = Button(tr("Unlock…"), lambda: context.lock.with_key(lambda _: None), "primary")
        text = tr("Your memory is hidden until you give your passphrase. Agents go on getting what you approved.")
        super().__init__(tr("Locked"), text, unlock)
        self._context = context
        self._put_away: list[QWidget] = []
        self.is_on = context.preferences.get(HIDE_AT_START)
        unlock.setShortcut("Return")
        self.setFocusProxy(unlock)
        context.lock.changed.connect(self._follow_the_lock)

    def _follow_the_lock(self) -> None:
        """Dialogs are put away and not closed, so that an idle lock loses nothing that was typed."""
        self.is_on = self._context.lock.name is None
        if self.is_on:
            if popup := QApplication.activePopupWidget():
                popup.close()
            self._put_away += [each for each in self._context.window.findChildren(QDialog) if each.isVisible()]
        self.toggled.emit()
        for dialog in filter(isValid, self._put_away):
            dialog.setVisible(not self.is_on)
        if not self.is_on:
            self._put_away.clear()
