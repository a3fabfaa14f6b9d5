"""The bar above the library's list holds the search, the filters and the order, and makes one query of them."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from muniment.app.actions.library.listing import Column, LibraryFilter, LibraryQuery, choices
from muniment.models.vocabulary import Kind
from muniment.ui.commands import Command, Group
from muniment.ui.page_context import PageContext
from muniment.ui.pages.library.columns import TITLES, Header
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.fields import Choice, line
from muniment.ui.widgets.layout import column, frame, row, styled
from muniment.ui.widgets.text import Elided
from muniment.ui.words import name_of, tr

_SHOWING = {
    LibraryFilter.IN_FORCE: tr("In force"),
    LibraryFilter.MUST_KEEP: tr("Must keep"),
    LibraryFilter.PROPOSED: tr("Proposed or lapsed"),
    LibraryFilter.DERIVED: tr("Candidates"),
    LibraryFilter.SUPERSEDED: tr("Superseded or retired"),
    LibraryFilter.REJECTED: tr("Rejected or retracted"),
    LibraryFilter.EVERYTHING: tr("Everything"),
}
_MOST_CHOICES = 30
_LONGEST_TITLE = 22


class Filter(Button):
    """This button opens a menu of the values in use, each with its count."""

    changed = Signal()

    def __init__(self, title: str, words_for: Callable[[str], str], count: Callable[["Filter"], object]) -> None:
        super().__init__(f"{title}  ▾", lambda: count(self), "filter")
        self.title, self.options = title, QMenu(self)
        self.value: str | None = None
        self._words_for = words_for

    def offer(self, counts: Counter[str]) -> None:
        self.options.clear()
        self.options.addAction(tr("Any"), partial(self.choose, None))
        self.options.addSeparator()
        for value, count in sorted(counts.most_common(_MOST_CHOICES)):
            words = " ".join(self._words_for(value)[-80:].split()).replace("&", "&&")
            self.options.addAction(f"{words}\t{count:,}", partial(self.choose, value))
        self.options.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def choose(self, value: str | None) -> None:
        self.value, words = value, "" if value is None else self._words_for(value)
        short = words if len(words) <= _LONGEST_TITLE else "…" + words[1 - _LONGEST_TITLE :]
        styled(self, active=value is not None).setText(f"{short or self.title}  ▾")
        self.setAccessibleName(f"{self.title}: {words or tr('Any')}")
        self.changed.emit()


class FilterBar(QFrame):
    changed = Signal()

    def __init__(self, context: PageContext, new: QWidget) -> None:
        super().__init__()
        self._context = context
        self._sort: Column | None = None
        self._descending = False
        self.search, self.showing = line(tr("Search by words or id")), Choice(_SHOWING)
        self.file, self.author = Filter(tr("File"), str, self._offer), Filter(tr("Author"), name_of, self._offer)
        self.kind = Filter(tr("Kind"), lambda kind: said(Kind(kind)), self._offer)
        self.path = styled(line(tr("Applies to a path")), role="filter")
        self.path.setMaximumWidth(190)
        self.clear = Button(tr("Clear"), self.clear_filters, "link")
        self.count, self.header = Elided(role="small"), Header()
        self.showing.setAccessibleName(tr("Showing"))
        top = row(self.showing, self.search, new, grow=self.search)
        below = row(self.file, self.kind, self.author, self.path, self.clear, None, self.count, spacing=6)
        controls = frame(column(top, below, spacing=8, margins=(16, 10, 16, 10)), "header")
        self.setLayout(column(controls, self.header, spacing=0))
        for field in (self.search, self.path):
            field.setClearButtonEnabled(True)
            field.textChanged.connect(self.changed)
        for each in (self.file, self.kind, self.author):
            each.changed.connect(self.changed)
        self.showing.currentIndexChanged.connect(self.changed)
        self.header.clicked.connect(self.sort_by)
        self.changed.connect(lambda: self.clear.setVisible(self.is_filtering))
        self.clear.hide()

    @property
    def query(self) -> LibraryQuery:
        return LibraryQuery(
            showing=self.showing.value,
            text=self.search.text(),
            project=self._context.scope,
            file=self.file.value,
            kind=Kind(self.kind.value) if self.kind.value else None,
            author=self.author.value,
            path=self.path.text(),
            sort=self._sort,
            descending=self._descending,
        )

    @property
    def is_filtering(self) -> bool:
        return any((self.file.value, self.kind.value, self.author.value, self.path.text()))

    def commands(self) -> list[Command]:
        view = partial(Command, group=Group.VIEW)
        return [
            view(tr("Show the next state"), partial(self._turn, 1), ("S",)),
            view(tr("Show the previous state"), partial(self._turn, -1), ("Shift+S",)),
            view(tr("Filter by file…"), self.file.click, ("Shift+F",)),
            view(tr("Filter by kind…"), self.kind.click),
            view(tr("Filter by author…"), self.author.click, ("Shift+A",)),
            view(tr("Filter by path"), self.path.setFocus, ("Shift+P",)),
            view(tr("Clear the filters"), self.clear_filters, enabled=lambda: self.is_filtering),
            *(
                view(tr("Sort by {column}").format(column=TITLES[by].lower()), partial(self.sort_by, by))
                for by in Column
            ),
        ]

    def clear_filters(self) -> None:
        self.path.clear()
        for each in (self.file, self.kind, self.author):
            each.choose(None)

    def sort_by(self, by: Column) -> None:
        """Asking again reverses the order, and asking a third time restores the default."""
        again = by is self._sort
        self._sort, self._descending = None if again and self._descending else by, again and not self._descending
        self.header.display(self._sort, descending=self._descending)
        self.changed.emit()

    def _turn(self, step: int) -> None:
        self.showing.setCurrentIndex((self.showing.currentIndex() + step) % self.showing.count())

    def _offer(self, asking: Filter) -> None:
        """Each value is counted under the other filters."""
        query = self.query
        without_it = {
            self.file: query.but(file=None),
            self.kind: query.but(kind=None),
            self.author: query.but(author=None),
        }
        self._context.read(
            partial(choices, query=without_it[asking]),
            lambda found: asking.offer(dict(zip(without_it, found, strict=True))[asking]),
            latest=self,
            long=True,
        )
