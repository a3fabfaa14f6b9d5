"""The menu bar, made from the commands. It is also what binds their keys."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from muniment.ui.commands import Command, Menu
from muniment.ui.words import tr

_TITLES = {
    Menu.FILE: tr("&File"),
    Menu.EDIT: tr("&Edit"),
    Menu.GO: tr("&Go"),
    Menu.TOOLS: tr("&Tools"),
    Menu.HELP: tr("&Help"),
}


class CommandMenu(QMenu):
    """Entries are greyed only while it is open. A key always asks its command afresh."""

    def __init__(self, title: str, parent: QMenuBar | None = None) -> None:
        super().__init__(title, parent)
        self._commands: dict[QAction, Command] = {}
        self.aboutToShow.connect(lambda: self._grey(True))
        self.aboutToHide.connect(lambda: self._grey(False))

    def fill(self, commands: Sequence[Command]) -> None:
        self.clear()
        self._commands = {command.action(self): command for command in commands}
        self.addActions(list(self._commands))
        self.menuAction().setVisible(bool(commands))

    def _grey(self, is_open: bool) -> None:
        for action, command in self._commands.items():
            action.setEnabled(not is_open or command.enabled())


def build_menus(bar: QMenuBar, commands: Sequence[Command]) -> CommandMenu:
    """Returns the menu that the current page's commands go in."""
    of_the_page = CommandMenu("", bar)
    for which, title in _TITLES.items():
        menu = CommandMenu(title, bar)
        menu.fill([command for command in commands if command.menu is which])
        bar.addMenu(menu)
        if which is Menu.EDIT:
            bar.addMenu(of_the_page)
    return of_the_page
