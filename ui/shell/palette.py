"""One box that runs any command or finds any memory, and the list of every key."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView

from muniment.app.actions.workspace import Workspace
from muniment.models.record import Record
from muniment.ui.commands import Command
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.widgets.describe import standing_chip, text_of
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import line
from muniment.ui.widgets.layout import column
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.table import Table
from muniment.ui.words import tr

_MEMORIES_SHOWN = 12


class Palette(QDialog):
    def __init__(self, context: PageContext, commands: Sequence[Command]) -> None:
        super().__init__(context.window)
        self.setWindowTitle(tr("Search or run a command"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context = context
        self._commands = [command for command in commands if command.enabled()]
        self.query = line(self.windowTitle())
        self.results = _two_columns(tr("Results"))
        self.results.steer_from(self.query)
        nothing = EmptyState(tr("Nothing matches"), tr("No memory has those words, nor has any command on this page."))
        self._found = OrEmpty(self.results, nothing)
        self.setLayout(column(self.query, self._found, spacing=8, margins=12))
        self.resize(640, 440)
        self.query.textChanged.connect(self._look)
        self.query.returnPressed.connect(self._run)
        self.results.clicked.connect(self._run)
        self._look()

    def _look(self) -> None:
        text = self.query.text()
        self._list(())
        self.results.selectRow(0)
        self._context.read(partial(_search, text), self._take, latest=Palette)

    def _take(self, found: Sequence[Record]) -> None:
        self._list(found)
        self._found.set_empty(not self.results.values)

    def _list(self, found: Sequence[Record]) -> None:
        typed = self.query.text().casefold()
        matching = [
            each for each in self._commands if all(f" {word}" in f" {each.title.casefold()}" for word in typed.split())
        ]
        matching.sort(key=lambda command: not command.title.casefold().startswith(typed))
        entries = [(command, command.hint) for command in matching]
        for record in found:
            reveal = partial(self._context.go, Place.LIBRARY, record.id)
            entries.append((Command(text_of(record), reveal), standing_chip(record).text))
        self.results.display(entries)

    def _run(self) -> None:
        if entry := self.results.current:
            self.accept()
            entry[0]()


def show_keys(context: PageContext, commands: Sequence[Command]) -> None:
    dialog = Dialog(context.window, tr("Keys on this page"), tr("Close"))
    table = _two_columns(tr("Keys"))
    native = QKeySequence.SequenceFormat.NativeText
    keyed = [each for each in commands if each.keys]
    table.display([(each, "   ".join(QKeySequence(key).toString(native) for key in each.keys)) for each in keyed])
    dialog.body.addWidget(table, 1)
    dialog.cancel.hide()
    dialog.resize(520, min(640, QApplication.primaryScreen().availableGeometry().height() - 80))
    dialog.ask()


def _search(text: str, workspace: Workspace) -> list[Record]:
    from muniment.app.actions.library.search import (
        search,  # It imports SQLModel, which the first card does not wait for.
    )

    return search(workspace, text, limit=_MEMORIES_SHOWN)


def _two_columns(name: str) -> Table[tuple[Command, str]]:
    table = Table[tuple[Command, str]](name, {name: lambda entry: entry[0].title, "": lambda entry: entry[1]})
    header = table.horizontalHeader()
    header.setStretchLastSection(False)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
    header.hide()
    return table
