"""A chip is a small tinted label, in a list's row or on a card."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from muniment.ui.theme import Tone, colours, font

CHIP_HEIGHT = 19
_GAP = 5


class Chip(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN


def paint_chips(painter: QPainter, chips: Sequence[Chip], within: QRect) -> int:
    """Wrap the chips, leave out those for which there is no room, and return where the free room starts."""
    theme, end = colours(), 0
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(_font())
    for chip, place in zip(chips, _placed(tuple(chips), within.width()), strict=True):
        if place.bottom() < within.height():
            box, end = place.translated(within.topLeft()), place.right() + _GAP + 3
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.wash(chip.tone))
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(theme.ink(chip.tone))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, chip.text)
    painter.restore()
    return end


def chips_width(chips: Sequence[Chip]) -> int:
    """Return the width that the chips need on one line."""
    return _placed(tuple(chips), 10_000)[-1].right() + 1 if chips else 0


class Chips(QWidget):
    def __init__(self, chips: Sequence[Chip] = ()) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.chips: tuple[Chip, ...] = ()
        self.display(chips)

    def display(self, chips: Sequence[Chip]) -> None:
        if tuple(chips) != self.chips:
            self.chips = tuple(chips)
            self.setAccessibleName(", ".join(chip.text for chip in chips))
            self.updateGeometry()
            self.update()

    def heightForWidth(self, width: int) -> int:
        return _placed(self.chips, width)[-1].bottom() + 1 if self.chips else 0

    def sizeHint(self) -> QSize:
        return QSize(chips_width(self.chips), CHIP_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_chips(painter, self.chips, self.rect())


def _font() -> QFont:
    return font(11, QFont.Weight.Medium)


@lru_cache(256)
def _placed(chips: tuple[Chip, ...], width: int) -> Sequence[QRect]:
    metrics, places, left, top = QFontMetrics(_font()), [], 0, 0
    for chip in chips:
        own = metrics.horizontalAdvance(chip.text) + 12
        if left and left + own > width:
            left, top = 0, top + CHIP_HEIGHT + _GAP
        places.append(QRect(left, top, own, CHIP_HEIGHT))
        left += own + _GAP
    return places
