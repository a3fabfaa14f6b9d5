"""The rows of a long list of memories: known by key at once, read a page at a time, and painted."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QAbstractListModel, QObject, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPixmap, QPixmapCache
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from muniment.app.actions.workspace import Workspace
from muniment.ui.page_context import PageContext
from muniment.ui.theme import colours, font
from muniment.ui.widgets.chips import CHIP_HEIGHT, Chip, paint_chips
from muniment.ui.widgets.table import ROOT, Index
from muniment.ui.words import RESOURCES, tr

_FETCHED_AT_ONCE = 50
"""Each time that the list changes, Qt calls into Python for every row fetched."""
_PAGE = 25
_MOST_KEPT = 5_000
_ROW_HEIGHT = 88


class Row(NamedTuple):
    title: str
    chips: Sequence[Chip] = ()
    byline: str = ""
    nested: bool = False


Loader: TypeAlias = Callable[[Workspace, Sequence[str]], Mapping[str, Row]]


class RowModel(QAbstractListModel):
    def __init__(self, context: PageContext, parent: QObject) -> None:
        super().__init__(parent)
        self.keys: Sequence[str] = ()
        self.ticked: set[str] = set()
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
            self.keys, self._fetched = keys, min(len(keys), max(self._fetched, _FETCHED_AT_ONCE))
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
        """None until its page has been read, which asking sets off."""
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
            self.fetch_to(self._fetched + _FETCHED_AT_ONCE)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid() or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        row = self.row(index.row()) or Row("")
        if role == Qt.ItemDataRole.DisplayRole:
            return row.title
        ticked = [tr("Selected")] if self.keys[index.row()] in self.ticked else []
        return ", ".join([*ticked, row.title, *(chip.text for chip in row.chips), row.byline])

    def _take(self, rows: Mapping[str, Row]) -> None:
        if len(self._rows) > _MOST_KEPT:
            self._rows, self._pages_asked = {}, set()
        if any(self._rows.get(key) != row for key, row in rows.items()):
            self._rows.update(rows)
            self.repaint()


class _Look(NamedTuple):
    """All that a row's picture depends on."""

    row: Row
    selected: bool
    focused: bool
    ticked: bool
    width: int
    scale: float
    surface: str


class RowPainter(QStyledItemDelegate):
    """Each decision moves every row below it, so rows are drawn once and then copied."""

    def __init__(self, model: RowModel) -> None:
        super().__init__(model)
        self._model = model
        self._tick = QIcon(str(RESOURCES / "tick.svg"))

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        at, state, box = index.row(), option.state, option.rect
        look = _Look(
            self._model.row(at) or Row("…"),
            QStyle.StateFlag.State_Selected in state,
            QStyle.StateFlag.State_HasFocus in state,
            self._model.keys[at] in self._model.ticked,
            box.width(),
            painter.device().devicePixelRatioF(),
            colours().surface,
        )
        key, picture = repr(look), QPixmap()
        if not QPixmapCache.find(key, picture):
            picture = self._drawn(look)
            QPixmapCache.insert(key, picture)
        painter.drawPixmap(box.topLeft(), picture)

    def _drawn(self, look: _Look) -> QPixmap:
        theme, row, box = colours(), look.row, QRect(0, 0, look.width, _ROW_HEIGHT)
        picture = QPixmap(box.size() * look.scale)
        picture.setDevicePixelRatio(look.scale)
        picture.fill(QColor(theme.selected if look.selected else theme.surface))
        with QPainter(picture) as painter:
            if look.selected:
                painter.fillRect(0, 0, 3, box.height(), QColor(theme.primary if look.focused else theme.outline))
            painter.fillRect(0, box.bottom(), box.width(), 1, QColor(theme.line))
            if row.nested:
                painter.fillRect(22, 0, 2, box.height(), QColor(theme.line))
            inner = box.adjusted(38 if row.nested else 19, 12, -14, 0)
            if look.ticked:
                self._paint_tick(painter, QRect(inner.x(), inner.y() + 1, 16, 16))
                inner.adjust(26, 0, 0, 0)
            _paint_line(painter, inner, row.title, font(13, QFont.Weight.DemiBold), theme.text)
            paint_chips(painter, row.chips, QRect(inner.x(), inner.y() + 24, inner.width(), CHIP_HEIGHT))
            _paint_line(painter, inner.adjusted(0, 51, 0, 0), row.byline, font(11), theme.muted)
        return picture

    def _paint_tick(self, painter: QPainter, box: QRect) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().primary))
        painter.drawRoundedRect(box, 4, 4)
        self._tick.paint(painter, box)


def _loaded(load: Loader, keys: Sequence[str], workspace: Workspace) -> Mapping[str, Row]:
    return load(workspace, keys)


def _paint_line(painter: QPainter, box: QRect, text: str, face: QFont, colour: str) -> None:
    painter.setFont(face)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(" ".join(text[:200].split()), Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(
        box, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignLeft, shown
    )
