"""A table shows one value in each row."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QMetaMethod,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShortcut
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from muniment.ui.markdown import MemoryText, Style, Styled, joined
from muniment.ui.theme import colours
from muniment.ui.widgets.icons import paint_icon
from muniment.ui.widgets.text import tooltip
from muniment.ui.widgets.typeset import Typeset

T = TypeVar("T")
Index: TypeAlias = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

_WIDEST_COLUMN = 340
_ROW_HEIGHT = 32
_PADDING = 11


class Remarked(NamedTuple):
    """A cell can hold a memory with a remark, which then follows the rule in place of its headings."""

    text: MemoryText
    remark: str

    def __str__(self) -> str:
        return f"{self.text}  —  {self.remark}" if self.remark else self.text

    @property
    def line(self) -> Styled:
        remark = Styled("   " + " ".join(self.remark.split())).in_style(Style.MUTED)
        return joined([self.text.body.on_one_line(), remark]) if self.remark else self.text.line


class _Rows(QAbstractTableModel, Generic[T]):
    def __init__(self, columns: Mapping[str, Callable[[T], object]], parent: QObject) -> None:
        super().__init__(parent)
        self.values: Sequence[T] = ()
        self._headings, self._cells = list(columns), list(columns.values())

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.values)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._cells)

    def cell(self, index: Index) -> object:
        return self._cells[index.column()](self.values[index.row()])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid() or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = str(self.cell(index))
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else " ".join(text.split())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        titled = orientation is Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self._headings[section] if titled else None


class _MemoryCells(QStyledItemDelegate):
    """This paints a `MemoryText` without its Markdown, and leaves every other cell to Qt."""

    def __init__(self, table: QTableView, cell: Callable[[Index], object], *, whole: bool) -> None:
        super().__init__(table)
        self._table, self._cell, self._whole = table, cell, whole

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        text = self._typeset(index) if self._whole else None
        return QSize(super().sizeHint(option, index).width(), max(_ROW_HEIGHT, text.height + 16 if text else 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (text := self._typeset(index)) is None:
            super().paint(painter, option, index)
            return
        self._table.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, option, painter, self._table)
        painter.setPen(QColor(colours().text))
        text.paint(painter, option.rect.x() + _PADDING, option.rect.y() + (option.rect.height() - text.height) // 2)

    def _typeset(self, index: Index) -> Typeset | None:
        if not isinstance(text := self._cell(index), MemoryText | Remarked):
            return None
        width = max(60, self._table.columnWidth(index.column()) - 2 * _PADDING)
        return Typeset(text.line, self._table.font(), width, most_lines=0 if self._whole else 1)


class Table(QTableView, Generic[T]):
    """Each column is a heading, and how to say it of a value. The last takes the spare room."""

    moved = Signal()
    """`current` may have changed."""
    _hovered = -1

    def __init__(
        self,
        name: str,
        columns: Mapping[str, Callable[[T], object]],
        key: Callable[[T], Hashable] = repr,
        *,
        whole: bool = False,
    ) -> None:
        """`key` recognises a row after a refresh, so that the selection stays where it was.

        With `whole`, a row grows until it shows every word of its memory.
        """
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self._key, self._whole = key, whole
        self._sought: Hashable | None = None
        self._rows = _Rows(columns, self)
        self.setModel(self._rows)
        self.setItemDelegate(_MemoryCells(self, self._rows.cell, whole=whole))
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(60)  # The last column shrinks no further than this.
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(30)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        self.selectionModel().currentRowChanged.connect(self.moved)

    @property
    def values(self) -> Sequence[T]:
        return self._rows.values

    @property
    def current(self) -> T | None:
        index = self.currentIndex()
        return self.values[index.row()] if index.isValid() else None

    def steer_from(self, field: QWidget) -> None:
        """Let the arrow keys move through the table while the person types in a search field."""
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for key, step in (("Down", 1), ("Up", -1)):
            shortcut = QShortcut(QKeySequence(key), field, partial(self.step, step))
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)

    def fit_height(self, most_rows: int) -> None:
        self.ensurePolished()  # The style sheet makes the header taller.
        rows = min(len(self.values), most_rows) * self.verticalHeader().defaultSectionSize()
        header = self.horizontalHeader()
        self.setFixedHeight(rows + (0 if header.isHidden() else header.sizeHint().height()) + 2)

    def seek(self, key: Hashable) -> None:
        """The next `display` selects the row with this key, if there is one."""
        self._sought = key

    def display(self, values: Sequence[T]) -> None:
        was = None if self.current is None else self._key(self.current)
        sought, self._sought = self._sought, None
        scrolled = self.verticalScrollBar().value()
        self._rows.beginResetModel()
        self._rows.values = values
        self._rows.endResetModel()
        for each in range(self._rows.columnCount() - 1):
            wanted = max(self.sizeHintForColumn(each), self.horizontalHeader().sectionSizeHint(each))
            self.setColumnWidth(each, min(wanted + 8, _WIDEST_COLUMN))
        self._fit_rows()
        if (found := self._position(sought)) is not None:
            self.selectRow(found)
        elif values:
            self.selectRow(self._position(was) or 0)
            self.verticalScrollBar().setValue(scrolled)
        else:
            self.moved.emit()

    def step(self, by: int) -> None:
        self.selectRow(max(0, min(self.currentIndex().row() + by, len(self.values) - 1)))

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, so a stray one must not move to another row."""

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.MouseMove, QEvent.Type.Leave, QEvent.Type.Wheel):
            hovered = self.rowAt(int(event.position().y())) if isinstance(event, QMouseEvent) else -1
            if hovered != self._hovered:
                self._hovered = hovered
                self.viewport().update()
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The row under the mouse is tinted. If it can be opened, it has an arrow that opens it in one click."""
        super().paintEvent(event)
        if not 0 <= self._hovered < len(self.values):
            return
        theme, top = colours(), self.rowViewportPosition(self._hovered)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(0, top, self.viewport().width(), self.rowHeight(self._hovered), QColor(theme.code_wash))
            if arrow := self._arrow(self._hovered):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QColor(theme.outline))
                painter.setBrush(QColor(theme.surface))
                painter.drawRoundedRect(arrow, 5, 5)
                paint_icon(painter, "right", arrow.adjusted(3, 3, -3, -3), theme.text)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        arrow = self._arrow(self.rowAt(point.y())) if self.rowAt(point.y()) >= 0 else None
        if arrow and arrow.contains(point) and event.button() is Qt.MouseButton.LeftButton:
            self.activated.emit(self.indexAt(point))
        else:
            super().mouseReleaseEvent(event)

    def _arrow(self, row: int) -> QRect | None:
        if not self.isSignalConnected(QMetaMethod.fromSignal(self.activated)):
            return None
        return QRect(self.viewport().width() - 28, self.rowViewportPosition(row) + 5, 22, 22)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Only the rows on the screen are measured, because measuring hundreds would stall the window."""
        at = max(self.rowAt(0), 0)
        while self._whole and at < len(self.values) and self.rowViewportPosition(at) < self.viewport().height():
            self.resizeRowToContents(at)
            at += 1

    def _position(self, key: Hashable | None) -> int | None:
        matches = (at for at, value in enumerate(self.values) if self._key(value) == key)
        return None if key is None else next(matches, None)
