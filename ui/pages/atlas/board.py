"""A board is made of painted tiles that the keyboard can move among."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleEvent, QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from muniment.ui.theme import colours
from muniment.ui.widgets.text import tooltip

T = TypeVar("T")

_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_STRAYING = 4
"""A tile's distance to one side of an arrow's path counts this many times as much as its distance ahead."""


class Tile(NamedTuple, Generic[T]):
    box: QRectF
    value: T
    spoken: str
    """This says all that the tile shows, for its tooltip and for screen readers."""


class Board(QWidget, Generic[T]):
    moved = Signal()
    activated = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.tiles: Sequence[Tile[T]] = ()
        self.index = 0
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def current(self) -> T | None:
        return self.tiles[self.index].value if self.index < len(self.tiles) else None

    def select(self, index: int) -> None:
        self.index = index
        self.setAccessibleDescription(self.tiles[index].spoken if self.tiles else "")
        QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.DescriptionChanged))
        self.update()
        self.moved.emit()

    def paint_selection(self, painter: QPainter) -> None:
        if self.index < len(self.tiles):
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor(colours().primary if self.hasFocus() else colours().muted), 2))
            painter.drawRoundedRect(self.tiles[self.index].box, 6, 6)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.tiles and key in _ARROWS:
            self.select(self._towards(*_ARROWS[key]))
        elif self.tiles and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._at(event.position())) is not None:
            self.select(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._at(event.position()) is not None:
            self.activated.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            index = self._at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if index is None else tooltip(self.tiles[index].spoken), self)
            return True
        return super().event(event)

    def _at(self, point: QPointF) -> int | None:
        return next((index for index, tile in enumerate(self.tiles) if tile.box.contains(point)), None)

    def _towards(self, dx: int, dy: int) -> int:
        """Return the nearest tile that lies wholly beyond this one's edge."""
        here = self.tiles[self.index].box

        def measure(box: QRectF) -> tuple[float, float]:
            offset = box.center() - here.center()
            gap_x = abs(offset.x()) - (box.width() + here.width()) / 2
            gap_y = abs(offset.y()) - (box.height() + here.height()) / 2
            ahead, aside, off_centre = (gap_x, gap_y, offset.y()) if dx else (gap_y, gap_x, offset.x())
            facing = offset.x() * dx + offset.y() * dy > 0
            return ahead if facing else -1, ahead + _STRAYING * max(aside, 0) + abs(off_centre) / 10

        beyond = {index: cost for index, tile in enumerate(self.tiles) for gap, cost in [measure(tile.box)] if gap >= 0}
        return min(beyond, key=beyond.__getitem__, default=self.index)
