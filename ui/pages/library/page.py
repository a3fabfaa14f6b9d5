"""The library lists memories on the left, and shows one of them or the selection on the right."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from muniment.app.actions.library.browsing import MemoryDetails, details
from muniment.app.actions.library.listing import LibraryFilter, LibraryQuery, filtered_ids
from muniment.app.actions.review.transaction import Outcome
from muniment.ui.commands import Command, Group
from muniment.ui.feature import Page
from muniment.ui.memory.editor import Editor
from muniment.ui.memory.several import Several
from muniment.ui.memory.verbs import scroll_commands
from muniment.ui.page_context import PageContext
from muniment.ui.pages.importing import choose_import
from muniment.ui.pages.library.changing import VERBS, Changes
from muniment.ui.pages.library.columns import ColumnPainter, load_rows
from muniment.ui.pages.library.details import DetailsView
from muniment.ui.pages.library.filters import FilterBar
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.layout import column, frame, split
from muniment.ui.widgets.memory_list import MemoryList
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.verbs import VerbBar
from muniment.ui.words import counted, tr

_HINTS = tr("/ search"), tr("J / K move"), tr("X select"), tr("I details")


class LibraryPage(Page):
    SEARCH = "/"
    """Revealing this subject puts the keyboard in the search field. Revealing a `LibraryFilter` chooses it."""

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._changes = Changes(context, self._follow)
        self._asked: LibraryQuery | None = None
        self._sought = ""
        self.bar = FilterBar(context, Button(tr("New memory"), partial(Editor, context, then=self._follow), "primary"))
        self.list = MemoryList(tr("Memories"), context, ColumnPainter)
        self.list.rows.fetched_at_once = 1_000
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # The header leaves room for it.
        self.details, self.verbs = DetailsView(context), VerbBar(VERBS)
        self.several = Several(context, tr("Whatever a change does not apply to is passed over, and named afterwards."))
        self._stack = QStackedWidget()
        for each in (QWidget(), self.details, self.several):
            self._stack.addWidget(each)
        self._pane = frame(column(self._stack, column(self.verbs, margins=(16, 0, 16, 14)), grow=self._stack))
        self._pane.setMinimumWidth(300)
        self._pane_wanted = True
        self._widen = Button(tr("Look in everything"), self._look_in_everything)
        self._import = Button(tr("Import a file…"), partial(choose_import, context))
        self._empty = EmptyState("", "", self._import, self._widen)
        self._content = OrEmpty(self.list, self._empty)
        left = frame(column(self.bar, self._content, spacing=0, grow=self._content))
        self.setLayout(column(split(left, self._pane, 390, side_is_right=True)))
        self.setFocusProxy(self.list)
        self.bar.changed.connect(self.refresh)
        self.list.moved.connect(self._show_current)
        self.list.picked.connect(lambda: self._show_pane(True))
        self.list.installEventFilter(self)
        self.several.opened.connect(self.reveal)
        for field, key in product((self.bar.search, self.bar.path), ("Down", "Return", "Enter")):
            QShortcut(QKeySequence(key), field, self.list.setFocus).setContext(Qt.ShortcutContext.WidgetShortcut)

    def refresh(self) -> None:
        asked = self.bar.query
        self.context.read(partial(filtered_ids, query=asked), partial(self._take, asked), latest=self, long=True)

    def commands(self) -> Sequence[Command]:
        return [
            *self.verbs.commands,
            Command(tr("Search"), partial(self.reveal, self.SEARCH), ("/",), group=Group.VIEW),
            Command(
                tr("Show or hide the details"), lambda: self._show_pane(not self._pane_wanted), ("I",), group=Group.VIEW
            ),
            *self.bar.commands(),
            *scroll_commands(self.details.scroller),
            *self.list.commands(),
        ]

    def reveal(self, subject: str) -> None:
        if subject == self.SEARCH:
            self.bar.search.setFocus()
            self.bar.search.selectAll()
        elif subject in list(LibraryFilter):
            self.bar.search.clear()
            self.bar.clear_filters()
            self.bar.showing.choose(LibraryFilter(subject))
        else:
            self.list.tick(set())
            self._sought = subject
            self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ContextMenu:
            self._show_pane(True)
        return False

    def _look_in_everything(self) -> None:
        self.bar.clear_filters()
        self.bar.showing.choose(LibraryFilter.EVERYTHING)

    def _show_pane(self, wanted: bool) -> None:
        """Nothing is decided while the details are hidden, because a row shows only the start of a memory."""
        self._pane_wanted = wanted
        self._show_current()

    def _follow(self, outcome: Outcome) -> None:
        if len(outcome.changed) == 1:
            self.reveal(outcome.changed[0])

    def _take(self, asked: LibraryQuery, ids: Sequence[str]) -> None:
        sought, self._sought = self._sought, ""
        if sought and sought not in ids:
            self.bar.search.setText(sought)
            return
        self.bar.header.setVisible(bool(ids))
        self.bar.count.setText(counted("{n} memory", "{n} memories", len(ids)))
        self._content.set_empty(not ids)
        self.hint(_HINTS if ids else ())
        self._explain_emptiness()
        self.list.display(ids, load_rows, from_the_top=asked != self._asked)
        self._asked = asked
        if sought:
            self.list.select(sought)
        self._show_current()

    def _explain_emptiness(self) -> None:
        showing, narrowed = self.bar.showing.value, self.bar.is_filtering or bool(self.bar.search.text().strip())
        is_new = not narrowed and showing in (LibraryFilter.IN_FORCE, LibraryFilter.EVERYTHING)
        if narrowed:
            title, text = tr("Nothing matches"), tr("Try other words, fewer filters or another project.")
        elif is_new:
            title = tr("No memories yet")
            text = tr("What you promote is kept here. You can also write a memory, or import a file such as AGENTS.md.")
        else:
            title, text = tr("No memory is in this state"), tr("Press S for the next one.")
        self._empty.title.setText(title)
        self._empty.text.setText(text)
        self._import.setVisible(is_new)
        self._widen.setVisible(not is_new and (showing is not LibraryFilter.EVERYTHING or self.bar.is_filtering))

    def _show_current(self) -> None:
        key, ticked, shown = self.list.current, self.list.ticked, self.details.cards.left.record
        self._pane.setVisible(bool(ticked) or (self._pane_wanted and key is not None))
        if ticked:
            self.several.display(counted("{n} selected", "{n} selected", len(ticked)), ticked)
            self._stack.setCurrentWidget(self.several)
            self.verbs.offer(self._changes.on_several(ticked, self.bar.showing.value))
            return
        if shown is None or shown.id != key or self._stack.currentWidget() is self.several or not self._pane_wanted:
            self.verbs.suspend()
        if key and self._pane_wanted:
            self.context.read(partial(details, memory_id=key), self._show, latest=self.details)

    def _show(self, found: MemoryDetails) -> None:
        if found.shown.id == self.list.current and self._pane_wanted and not self.list.rows.ticked:
            self.details.display(found)
            self._stack.setCurrentWidget(self.details)
            self.verbs.offer(self._changes.on_one(found.shown))
