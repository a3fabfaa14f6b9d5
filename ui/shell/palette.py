"""The palette runs any command or finds any memory. It lies over the window, which is dimmed behind it."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from muniment.app.actions.workspace import Workspace
from muniment.models.record import Record
from muniment.ui.commands import Command, Group
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.theme import colours
from muniment.ui.widgets.describe import standing_chip, text_of
from muniment.ui.widgets.entry_list import Entry, EntryList
from muniment.ui.widgets.fields import line
from muniment.ui.widgets.layout import column, frame, row, styled
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.text import label
from muniment.ui.words import tr

_MEMORIES_SHOWN = 12
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class Palette(QWidget):
    def __init__(self, context: PageContext, commands: Sequence[Entry[Command]]) -> None:
        super().__init__(context.window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context = context
        self._commands = [each for each in commands if each.value.enabled()]
        self._focused_before = QApplication.focusWidget()
        self.query = styled(line(tr("Search or run a command")), role="palette")
        self.results = EntryList[Command | None](tr("Results"), 34)
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        nothing = EmptyState(tr("Nothing matches"), tr("No memory has those words, nor has any command on this page."))
        self._found = OrEmpty(self.results, nothing)
        keys = frame(
            row(label(tr("↑ ↓ move     Enter runs     Esc closes"), "small"), margins=(16, 8, 16, 8)), "footer"
        )
        self._box = frame(column(self.query, column(self._found, margins=6), keys, spacing=0, margins=1), "card")
        self._box.setFixedSize(700, 460)
        self.setLayout(column(row(None, self._box, None), None, margins=(0, 100, 0, 0)))
        self.query.textChanged.connect(self._look)
        self.query.returnPressed.connect(self._run)
        self.results.clicked.connect(self._run)
        context.lock.changed.connect(self.dismiss)  # A locked window shows no memory.
        context.window.installEventFilter(self)
        self.setGeometry(context.window.rect())
        self._look()
        self.show()
        self.query.setFocus()
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._keep_focus)

    def dismiss(self) -> None:
        self.close()
        if self._focused_before and isValid(self._focused_before):
            self._focused_before.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ShortcutOverride:  # No key may reach the page behind.
            event.accept()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self.setGeometry(self._context.window.rect())
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape or QKeySequence(event.keyCombination()) == QKeySequence("Ctrl+K"):
            self.dismiss()
        elif step := _STEPS.get(Qt.Key(event.key())):
            self.results.step(step)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        self.results.step(1 if forwards else -1)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._box.geometry().contains(event.position().toPoint()):
            self.dismiss()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().scrim))

    def _keep_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        """If the page behind took the keyboard as it refreshed, the next typed letters would be decisions."""
        if self.isVisible() and focused and focused is not self.query and focused.window() is self.window():
            self.query.setFocus()

    def _look(self) -> None:
        self._list((), None)
        self._context.read(partial(_search, self.query.text()), self._take, latest=Palette)

    def _take(self, found: Sequence[Record]) -> None:
        self._list(found, self.results.current and self.results.current.value)
        self._found.set_empty(not self.results.entries)

    def _list(self, found: Sequence[Record], current: Command | None) -> None:
        entries: list[Entry[Command | None]] = [Entry(*each) for each in self._matching()]
        for record in found:
            reveal = Command(record.id, partial(self._context.go, Place.LIBRARY, record.id))
            entries.append(Entry(reveal, text_of(record), tr("Memories"), note=standing_chip(record).text))
        # Until something is typed nothing is current, so that a stray Return cannot decide anything.
        self.results.display(entries, current or (entries[0].value if entries and self.query.text() else None))

    def _matching(self) -> list[Entry[Command]]:
        """Each typed word must begin a word of the title. Titles that begin with what was typed come first."""
        if not (typed := self.query.text().casefold().strip()):
            return [each for each in self._commands if each.value.group is not Group.MOVE]
        matching = [
            each._replace(section=tr("Commands"))
            for each in self._commands
            if all(f" {word}" in f" {each.title} {each.value.title}".casefold() for word in typed.split())
        ]
        return sorted(matching, key=lambda each: not each.title.casefold().startswith(typed))

    def _run(self) -> None:
        if (entry := self.results.current) and entry.value:
            self.dismiss()
            entry.value()


def _search(text: str, workspace: Workspace) -> list[Record]:
    from muniment.app.actions.library.search import search  # The first card does not wait for this import.

    return search(workspace, text, limit=_MEMORIES_SHOWN)
