"""A command is declared once. Its keys and its entries in the menus, the palette and the help come from that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from muniment.ui.painting import paint_now


class Menu(Enum):
    FILE = auto()
    EDIT = auto()
    GO = auto()
    TOOLS = auto()
    HELP = auto()


class Group(Enum):
    """A page's commands are listed in these groups. The context menu offers the first two."""

    ACT = auto()
    OTHER = auto()
    VIEW = auto()
    MOVE = auto()


@dataclass(frozen=True)
class Command:
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    """These are in Qt's portable spelling, such as `Ctrl+I`. A bare letter never fires while the person is typing."""
    menu: Menu = Menu.TOOLS
    """A page's own commands ignore this: they go in the Actions menu."""
    enabled: Callable[[], bool] = lambda: True
    repeats: bool = False
    """This says whether holding the key repeats it. A decision never does."""
    group: Group = Group.ACT
    retitled: Callable[[], str] = str
    """It gives the title for what is on the screen now, where that differs: "Keep both" for "Promote"."""

    def __call__(self) -> None:
        if self.enabled():
            self.run()
            paint_now()

    @property
    def label(self) -> str:
        return self.retitled() or self.title

    @property
    def hint(self) -> str:
        return QKeySequence(self.keys[0]).toString(QKeySequence.SequenceFormat.NativeText) if self.keys else ""

    def action(self, parent: QObject) -> QAction:
        action = QAction(self.title.replace("&", "&&"), parent)
        action.setShortcuts([QKeySequence(key) for key in self.keys])
        action.setShortcutVisibleInContextMenu(True)
        action.setAutoRepeat(self.repeats)
        action.triggered.connect(lambda: self())
        return action


class CommandMenu(QMenu):
    """While it is open, it lists only what can be done. While it is closed, a key asks its command afresh."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.setSeparatorsCollapsible(True)
        self._commands: dict[QAction, Command] = {}
        self.aboutToShow.connect(lambda: self._narrow(True))
        self.aboutToHide.connect(lambda: self._narrow(False))

    def fill(self, *groups: Sequence[Command], submenus: Mapping[str, Sequence[Command]] | None = None) -> None:
        for earlier in self.findChildren(CommandMenu):
            earlier.clear()
            earlier.deleteLater()
        self.clear()
        self._commands = {}
        for group in filter(None, groups):
            if self._commands:
                self.addSeparator()
            actions = {command.action(self): command for command in group}
            self.addActions(list(actions))
            self._commands |= actions
        self.addSeparator()
        for title, commands in (submenus or {}).items():
            if commands:
                self.addMenu(submenu := CommandMenu(title, self))
                submenu.fill(commands)
        self.menuAction().setEnabled(len(self.actions()) > 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keys that it shows work while it is open."""
        pressed = QKeySequence(event.keyCombination())
        chosen = next((action for action in self._commands if pressed in action.shortcuts()), None)
        if chosen and event.key() != Qt.Key.Key_Escape:
            self.close()
            chosen.trigger()
        else:
            super().keyPressEvent(event)

    def _narrow(self, is_open: bool) -> None:
        """If nothing can be done, every entry stays and is greyed, because an empty menu looks broken."""
        usable = {action: not is_open or command.enabled() for action, command in self._commands.items()}
        for action, command in self._commands.items():
            action.setText(command.label.replace("&", "&&"))
            action.setVisible(usable[action] or not any(usable.values()))
            action.setEnabled(usable[action])
