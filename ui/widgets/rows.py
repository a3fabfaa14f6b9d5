"""A long list knows the keys of all its rows at once, and reads the rows themselves a page at a time."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QAbstractListModel, QObject, Qt

from muniment.app.actions.workspace import Workspace
from muniment.ui.markdown import MemoryText
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.chips import Chip
from muniment.ui.widgets.table import ROOT, Index
from muniment.ui.widgets.text import tooltip
from muniment.ui.words import tr

_PAGE = 25
_MOST_KEPT = 5_000


class Row(NamedTuple):
    title: str
    """A `MemoryText` is shown as its rule, with its nearest heading below."""
    chips: Sequence[Chip] = ()
    byline: str = ""
    nested: bool = False
    icon: str = ""
    cells: Sequence[str] = ()
    """A list with columns shows these beside the title."""


Loader: TypeAlias = Callable[[Workspace, Sequence[str]], Mapping[str, Row]]


class RowModel(QAbstractListModel):
    def __init__(self, context: PageContext, parent: QObject) -> None:
        super().__init__(parent)
        self.keys: Sequence[str] = ()
        self.ticked: set[str] = set()
        self.fetched_at_once = 50
        """Each time that the list changes, Qt calls into Python for every row that has been fetched."""
        self._context = context
        self._load: Loader = lambda workspace, keys: {}
        self._fetched = 0
        self._rows: dict[str, Row] = {}
        self._pages_asked: set[int] = set()

    def replace(self, keys: Sequence[str], load: Loader) -> None:
        """Rows already read stay on the screen until they have been read again."""
        self._load, self._pages_asked = load, set()
        if keys != self.keys:
            self.beginResetModel()
            self.keys, self._fetched = keys, min(len(keys), max(self._fetched, self.fetched_at_once))
            if self.ticked:
                self.ticked = self.ticked.intersection(keys)
            self.endResetModel()
        self.repaint()

    def repaint(self) -> None:
        if self._fetched:
            self.dataChanged.emit(self.index(0), self.index(self._fetched - 1))

    def fetch_to(self, position: int) -> None:
        if (wanted := min(len(self.keys), position + 1)) > self._fetched:
            self.beginInsertRows(ROOT, self._fetched, wanted - 1)
            self._fetched = wanted
            self.endInsertRows()

    def row(self, position: int) -> Row | None:
        """Return None until the row's page has been read. Asking for it starts that reading."""
        if (page := position // _PAGE) not in self._pages_asked:
            self._pages_asked.add(page)
            keys = self.keys[page * _PAGE : (page + 1) * _PAGE]
            self._context.read(partial(_loaded, self._load, keys), self._take, latest=(self, page))
        return self._rows.get(self.keys[position])

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._fetched

    def canFetchMore(self, parent: Index) -> bool:
        return not parent.isValid() and self._fetched < len(self.keys)

    def fetchMore(self, parent: Index) -> None:
        if not parent.isValid():
            self.fetch_to(self._fetched + self.fetched_at_once)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if index.isValid() and role == Qt.ItemDataRole.ToolTipRole:
            return _in_full(self.row(index.row()))
        if not index.isValid() or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        row = self.row(index.row()) or Row("")
        if role == Qt.ItemDataRole.DisplayRole:
            return row.title
        ticked = [tr("Selected")] if self.keys[index.row()] in self.ticked else []
        return ", ".join([*ticked, row.title, *(chip.text for chip in row.chips), row.byline or ", ".join(row.cells)])

    def _take(self, rows: Mapping[str, Row]) -> None:
        if len(self._rows) > _MOST_KEPT:
            self._rows, self._pages_asked = {}, set()
        if any(self._rows.get(key) != row for key, row in rows.items()):
            self._rows.update(rows)
            self.repaint()


def _in_full(row: Row | None) -> str:
    """Only a row of one line needs a tooltip, because the others have their card beside them."""
    return tooltip(row.title.line.text[:600]) if row and row.cells and isinstance(row.title, MemoryText) else ""


def _loaded(load: Loader, keys: Sequence[str], workspace: Workspace) -> Mapping[str, Row]:
    return load(workspace, keys)
