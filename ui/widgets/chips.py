"""Small tinted labels, in a list's row or on a card."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from muniment.ui.theme import Tone, colours, font

CHIP_HEIGHT = 20
_GAP = 6


class Chip(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN


def paint_chips(painter: QPainter, chips: Sequence[Chip], within: QRect) -> None:
    """They wrap. Those for which there is no room are left out."""
    theme = colours()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(_font())
    for chip, box in _placed(chips, within.width()):
        if box.bottom() < within.height():
            box.translate(within.topLeft())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.wash(chip.tone))
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(theme.ink(chip.tone))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, chip.text)
    painter.restore()


class Chips(QWidget):
    def __init__(self, chips: Sequence[Chip] = ()) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.display(chips)

    def display(self, chips: Sequence[Chip]) -> None:
        self.chips = chips
        self.setAccessibleName(", ".join(chip.text for chip in chips))
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for _, box in _placed(self.chips, width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(max((box.right() + 1 for _, box in _placed(self.chips, 10_000)), default=0), CHIP_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_chips(painter, self.chips, self.rect())


def _font() -> QFont:
    return font(11, QFont.Weight.DemiBold)


@lru_cache(256)
def _width(text: str) -> int:
    return QFontMetrics(_font()).horizontalAdvance(text) + 14


def _placed(chips: Sequence[Chip], width: int) -> Iterator[tuple[Chip, QRect]]:
    at = QPoint()
    for chip in chips:
        size = QSize(_width(chip.text), CHIP_HEIGHT)
        if at.x() and at.x() + size.width() > width:
            at = QPoint(0, at.y() + CHIP_HEIGHT + _GAP)
        yield chip, QRect(at, size)
        at += QPoint(size.width() + _GAP, 0)
