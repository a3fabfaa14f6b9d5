"""The menu bar, made from the commands. It is also what binds their keys."""

from collections.abc import Sequence

from PySide6.QtWidgets import QMenuBar

from muniment.ui.commands import Command, CommandMenu, Menu
from muniment.ui.words import tr

_TITLES = {
    Menu.FILE: tr("&File"),
    Menu.EDIT: tr("&Edit"),
    Menu.GO: tr("&Go"),
    Menu.TOOLS: tr("&Tools"),
    Menu.HELP: tr("&Help"),
}


def build_menus(bar: QMenuBar, commands: Sequence[Command]) -> CommandMenu:
    """Returns the menu that the current page's commands go in."""
    of_the_page = CommandMenu(tr("&Actions"), bar)
    for which, title in _TITLES.items():
        menu = CommandMenu(title, bar)
        menu.fill([command for command in commands if command.menu is which])
        bar.addMenu(menu)
        if which is Menu.EDIT:
            bar.addMenu(of_the_page)
    return of_the_page
