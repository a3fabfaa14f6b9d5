"""The rows of this table can be ticked, by the space bar or by a click on the box."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from muniment.ui.theme import colours
from muniment.ui.widgets.icons import paint_icon
from muniment.ui.widgets.table import Index, Table
from muniment.ui.words import tr

T = TypeVar("T")

_BOX, _COLUMN = 16, 40
_TICKED, _UNTICKED = tr("Ticked"), tr("Not ticked")


class _Boxes(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        option.widget.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, option, painter, option.widget)
        if not index.data():
            return
        box, ticked, shades = QRect(0, 0, _BOX, _BOX), index.data() == _TICKED, colours()
        box.moveCenter(option.rect.center())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(shades.primary if ticked else shades.muted))
        painter.setBrush(QColor(shades.primary if ticked else shades.surface))
        painter.drawRoundedRect(box, 4, 4)
        if ticked:
            paint_icon(painter, "tick", box, shades.on_primary)
        painter.restore()


class TickTable(Table[T]):
    toggled = Signal()

    def __init__(
        self,
        name: str,
        columns: Mapping[str, Callable[[T], object]],
        key: Callable[[T], Hashable] = id,
        *,
        tickable: Callable[[T], bool] = lambda value: True,
    ) -> None:
        """Every row starts ticked. One that is not `tickable` has no box."""
        super().__init__(name, {"": self._state, **columns}, key)
        self._tickable = tickable
        self._unticked: set[Hashable] = set()
        self.setItemDelegateForColumn(0, _Boxes(self))
        self.clicked.connect(self._clicked)

    @property
    def ticked(self) -> list[T]:
        return [each for each in self.values if self._tickable(each) and self.is_ticked(each)]

    def is_ticked(self, value: T) -> bool:
        return self._key(value) not in self._unticked

    def tick(self, values: Sequence[T], ticked: bool) -> None:
        keys = {self._key(each) for each in values if self._tickable(each)}
        self._unticked = self._unticked - keys if ticked else self._unticked | keys
        self.viewport().update()
        self.toggled.emit()

    def display(self, values: Sequence[T]) -> None:
        self._unticked &= set(map(self._key, values))
        super().display(values)
        self.setColumnWidth(0, _COLUMN)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle()
        else:
            super().keyPressEvent(event)

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == 0:
            self._toggle()

    def _toggle(self) -> None:
        if (current := self.current) is not None:
            self.tick([current], not self.is_ticked(current))

    def _state(self, value: T) -> str:
        return "" if not self._tickable(value) else _TICKED if self.is_ticked(value) else _UNTICKED
