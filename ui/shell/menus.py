"""The menu bar, the context menu and the list of keys are all made from the commands. The bar also binds their keys."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenuBar, QWidget

from muniment.ui.commands import Command, CommandMenu, Group, Menu
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.entry_list import Entry, EntryList
from muniment.ui.words import tr

_TITLES = {
    Menu.FILE: tr("&File"),
    Menu.EDIT: tr("&Edit"),
    Menu.GO: tr("&Go"),
    Menu.TOOLS: tr("&Tools"),
    Menu.HELP: tr("&Help"),
}
_GROUPS = {
    Group.ACT: tr("Actions"),
    Group.OTHER: tr("More actions"),
    Group.VIEW: tr("View"),
    Group.MOVE: tr("Move and select"),
}


class Menus:
    def __init__(self, bar: QMenuBar) -> None:
        self.of_the_page = CommandMenu(tr("&Actions"), bar)
        self.at_the_mouse = CommandMenu("", bar)
        self._menus = {which: CommandMenu(title, bar) for which, title in _TITLES.items()}
        self._page_commands: Sequence[Command] = ()
        self._others: Sequence[Command] = ()
        for which, menu in self._menus.items():
            bar.addMenu(menu)
            if which is Menu.EDIT:
                bar.addMenu(self.of_the_page)

    def fill(self, *features: Sequence[Command]) -> None:
        """A line parts the commands of one feature from those of the next."""
        self._others = [command for commands in features for command in commands]
        for which, menu in self._menus.items():
            menu.fill(*([command for command in commands if command.menu is which] for commands in features))

    def fill_for_page(self, commands: Sequence[Command]) -> None:
        self._page_commands = commands
        folded = {_GROUPS[group]: self._in(group) for group in (Group.VIEW, Group.MOVE)}
        self.of_the_page.fill(self._in(Group.ACT), self._in(Group.OTHER), submenus=folded)

    def open_at(self, point: QPoint) -> None:
        """Offer what can be done to the current row."""
        groups = self._in(Group.ACT), self._in(Group.OTHER)
        if any(command.enabled() for group in groups for command in group):
            self.at_the_mouse.fill(*groups)
            self.at_the_mouse.popup(point)

    def entries(self) -> list[Entry[Command]]:
        """Return every command under the name of its group or menu. Those of the page come first."""
        sections = {title: self._in(group) for group, title in _GROUPS.items()}
        for which in (Menu.GO, *_TITLES):
            sections[_TITLES[which].replace("&", "")] = [each for each in self._others if each.menu is which]
        return [
            Entry(each, each.label, section, note=each.hint) for section, listed in sections.items() for each in listed
        ]

    def _in(self, group: Group) -> list[Command]:
        return [command for command in self._page_commands if command.group is group]


def show_keys(window: QWidget, commands: Sequence[Entry[Command]]) -> None:
    dialog = Dialog(window, tr("Keys on this page"), tr("Close"))
    listed = EntryList[Command | None](tr("Keys"), 28)
    native = QKeySequence.SequenceFormat.NativeText
    entries: list[Entry[Command | None]] = [
        Entry(
            command, command.title, section, note="   ".join(QKeySequence(key).toString(native) for key in command.keys)
        )
        for command, _, section, *_ in commands
        if command.keys
    ]
    listed.display(entries, None)
    dialog.body.addWidget(listed, 1)
    dialog.cancel.hide()
    dialog.resize(520, min(680, QApplication.primaryScreen().availableGeometry().height() - 80))
    dialog.ask()
