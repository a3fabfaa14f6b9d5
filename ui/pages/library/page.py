"""The library: a shelf or a search on the left, one memory or the selection on the right."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from muniment.app.actions.library.browsing import LibraryFilter, MemoryDetails, details, filtered_ids
from muniment.app.actions.library.records import records
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.workspace import Workspace
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.memory.editor import Editor
from muniment.ui.memory.several import Several
from muniment.ui.memory.verbs import scroll_commands
from muniment.ui.page_context import PageContext
from muniment.ui.pages.importing import choose_import
from muniment.ui.pages.library.changing import VERBS, Upkeep
from muniment.ui.pages.library.details import DetailsView
from muniment.ui.widgets import describe
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.chips import Chip
from muniment.ui.widgets.fields import Choice, line
from muniment.ui.widgets.layout import GUTTER, column, frame, row, split
from muniment.ui.widgets.memory_list import MemoryList
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.rows import Row
from muniment.ui.widgets.text import label
from muniment.ui.widgets.verbs import VerbBar
from muniment.ui.words import counted, tr

_FILTERS = {
    LibraryFilter.IN_FORCE: tr("In force"),
    LibraryFilter.MUST_KEEP: tr("Must keep"),
    LibraryFilter.PROPOSED: tr("Proposed or lapsed"),
    LibraryFilter.DERIVED: tr("Candidates"),
    LibraryFilter.SUPERSEDED: tr("Superseded or retired"),
    LibraryFilter.REJECTED: tr("Rejected or retracted"),
    LibraryFilter.EVERYTHING: tr("Everything"),
}
_HINTS = tr("/ search"), tr("J / K move"), tr("X select")


class LibraryPage(Page):
    SEARCH = "/"
    """As a subject to reveal, the search field. A `LibraryFilter` is one too."""

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._upkeep = Upkeep(context, self._follow)
        self._asked: tuple[object, ...] = ()
        self._sought = ""
        self.query, self.filter = line(tr("Search by words or id")), Choice(_FILTERS)
        self.query.setClearButtonEnabled(True)
        self.filter.setAccessibleName(tr("Shelf"))
        self.count = label(role="muted")
        self.list, self.details, self.verbs = MemoryList(tr("Memories"), context), DetailsView(context), VerbBar(VERBS)
        self.several = Several(context, tr("Whatever a change does not apply to is passed over, and named afterwards."))
        self._stack = QStackedWidget()
        for each in (QWidget(), self.details, self.several):
            self._stack.addWidget(each)
        right = frame(column(self._stack, column(self.verbs, margins=(GUTTER, 0, GUTTER, 16)), grow=self._stack))
        self._widen = Button(tr("Look in everything"), partial(self.filter.choose, LibraryFilter.EVERYTHING))
        self._import = Button(tr("Import a file…"), partial(choose_import, context))
        self._empty = EmptyState("", "", self._import, self._widen)
        self._content = OrEmpty(split(self.list, right, 350), self._empty)
        new = Button(tr("New memory"), partial(Editor, context, then=self._follow), "primary")
        tools = row(self.query, self.filter, self.count, new, spacing=12, margins=(19, 10, 19, 10), grow=self.query)
        self.setLayout(column(frame(tools, "header"), self._content, spacing=0, grow=self._content))
        self.setFocusProxy(self.list)
        self.list.setMinimumWidth(260)
        self.query.textChanged.connect(self.refresh)
        self.filter.currentIndexChanged.connect(self.refresh)
        self.list.moved.connect(self._show_current)
        for key in ("Down", "Return", "Enter"):
            QShortcut(QKeySequence(key), self.query, self.list.setFocus).setContext(Qt.ShortcutContext.WidgetShortcut)

    def refresh(self) -> None:
        asked = self.filter.value, self.query.text(), self.context.scope
        self.context.read(
            lambda workspace: filtered_ids(workspace, *asked), partial(self._take, asked), latest=self, long=True
        )

    def commands(self) -> Sequence[Command]:
        return [
            *self.verbs.commands,
            Command(tr("Search"), partial(self.reveal, self.SEARCH), ("/",)),
            Command(tr("Next shelf"), partial(self._turn, 1), ("S",)),
            Command(tr("Previous shelf"), partial(self._turn, -1), ("Shift+S",)),
            *scroll_commands(self.details.scroller),
            *self.list.commands(),
        ]

    def reveal(self, subject: str) -> None:
        if subject == self.SEARCH:
            self.query.setFocus()
            self.query.selectAll()
        elif subject in list(LibraryFilter):
            self.query.clear()
            self.filter.choose(LibraryFilter(subject))
        else:
            self.list.tick(set())
            self._sought = subject
            self.refresh()

    def _turn(self, step: int) -> None:
        self.filter.setCurrentIndex((self.filter.currentIndex() + step) % self.filter.count())

    def _follow(self, outcome: Outcome) -> None:
        if len(outcome.changed) == 1:
            self.reveal(outcome.changed[0])

    def _take(self, asked: tuple[object, ...], ids: Sequence[str]) -> None:
        sought, self._sought = self._sought, ""
        if sought and sought not in ids:
            self.query.setText(sought)
            return
        self.count.setText(counted("{n} memory", "{n} memories", len(ids)))
        self._content.set_empty(not ids)
        self.hint(_HINTS if ids else ())
        self._explain_emptiness()
        self.list.display(ids, _load_rows, from_the_top=asked != self._asked)
        self._asked = asked
        if sought:
            self.list.select(sought)
        self._show_current()

    def _explain_emptiness(self) -> None:
        searching = bool(self.query.text().strip())
        stocked_by_hand = self.filter.value in (LibraryFilter.IN_FORCE, LibraryFilter.EVERYTHING)
        if searching:
            title, text = tr("Nothing matches"), tr("Try other words, another shelf or another project.")
        elif stocked_by_hand:
            title = tr("No memories yet")
            text = tr("What you promote is kept here. You can also write a memory, or import a file such as AGENTS.md.")
        else:
            title, text = tr("This shelf is empty"), tr("Press S for the next one.")
        self._empty.title.setText(title)
        self._empty.text.setText(text)
        self._import.setVisible(stocked_by_hand and not searching)
        self._widen.setVisible(self.filter.value is not LibraryFilter.EVERYTHING and (searching or not stocked_by_hand))

    def _show_current(self) -> None:
        key, ticked, shown = self.list.current, self.list.ticked, self.details.cards.left.record
        if ticked:
            self.several.display(counted("{n} selected", "{n} selected", len(ticked)), ticked)
            self._stack.setCurrentWidget(self.several)
            self.verbs.offer(self._upkeep.on_several(ticked, self.filter.value))
            return
        if shown is None or shown.id != key or self._stack.currentWidget() is self.several:
            self.verbs.suspend()
        if key:
            self.context.read(partial(details, memory_id=key), self._show, latest=self.details)

    def _show(self, found: MemoryDetails) -> None:
        if found.shown.id == self.list.current and not self.list.rows.ticked:
            self.details.display(found)
            self._stack.setCurrentWidget(self.details)
            self.verbs.offer(self._upkeep.on_one(found.shown))


def _load_rows(workspace: Workspace, ids: Sequence[str]) -> dict[str, Row]:
    now, rows = workspace.world.clock(), {}
    for record in records(workspace, ids):
        standing = [] if record.in_force else [describe.standing_chip(record)]
        chips = [
            *standing,
            Chip(describe.said(record.kind)),
            *describe.upkeep_chips(record),
            *describe.warning_chips(record),
        ]
        rows[record.id] = Row(describe.text_of(record), chips, describe.byline(record, now))
    return rows
