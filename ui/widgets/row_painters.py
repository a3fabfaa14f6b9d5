"""A row of a memory list is painted here, in two lines with its chips below."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap, QPixmapCache
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from muniment.ui.markdown import MemoryText, Styled
from muniment.ui.theme import Tone, colours, font
from muniment.ui.widgets.chips import CHIP_HEIGHT, Chip, paint_chips
from muniment.ui.widgets.icons import paint_icon
from muniment.ui.widgets.rows import Row, RowModel
from muniment.ui.widgets.table import Index
from muniment.ui.widgets.typeset import Typeset

RIGHT_MARGIN = 14
TICK_WIDTH = 34
"""A click this near to a row's left edge ticks the row."""


class Look(NamedTuple):
    """A row's picture depends on nothing but these."""

    row: Row
    selected: bool
    focused: bool
    hovered: bool
    ticked: bool
    size: QSize
    scale: float
    surface: str


class RowPainter(QStyledItemDelegate):
    """Each decision moves every row below it, so rows are drawn once and then copied."""

    HEIGHT = 80

    def __init__(self, model: RowModel) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self.HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        at, state = index.row(), option.state
        look = Look(
            self._model.row(at) or Row(""),
            QStyle.StateFlag.State_Selected in state,
            QStyle.StateFlag.State_HasFocus in state,
            QStyle.StateFlag.State_MouseOver in state,
            self._model.keys[at] in self._model.ticked,
            option.rect.size(),
            painter.device().devicePixelRatioF(),
            colours().surface,
        )
        key, picture = repr(look), QPixmap()
        if not QPixmapCache.find(key, picture):
            picture = self._picture(look)
            QPixmapCache.insert(key, picture)
        painter.drawPixmap(option.rect.topLeft(), picture)

    def paint_content(self, painter: QPainter, row: Row, box: QRect) -> None:
        title, byline = Styled(row.title).on_one_line(), row.byline
        if isinstance(row.title, MemoryText):
            title, byline = row.title.body.on_one_line(), " · ".join(filter(None, [*row.title.headings[-1:], byline]))
        text = Typeset(title, font(13, QFont.Weight.Medium), box.width(), most_lines=2)
        top = box.y() + (box.height() - text.height - CHIP_HEIGHT - 5) // 2
        painter.setPen(QColor(colours().text))
        text.paint(painter, box.x(), top)
        _paint_chips_and_byline(
            painter, row.chips, byline, QRect(box.x(), top + text.height + 5, box.width(), CHIP_HEIGHT)
        )

    def _picture(self, look: Look) -> QPixmap:
        theme, box = colours(), QRect(0, 0, look.size.width(), look.size.height())
        picture = QPixmap(look.size * look.scale)
        picture.setDevicePixelRatio(look.scale)
        lit = look.selected or look.ticked
        picture.fill(QColor(theme.selected if lit else theme.sunken if look.hovered else theme.surface))
        with QPainter(picture) as painter:
            painter.fillRect(0, box.bottom(), box.width(), 1, QColor(theme.line))
            if look.selected:
                painter.fillRect(0, 0, 2, box.height(), QColor(theme.primary if look.focused else theme.outline))
            _paint_margin(painter, look, QRect(10, box.center().y() - 7, 16, 16))
            indent = 16 * look.row.nested
            if indent:
                painter.fillRect(TICK_WIDTH + 2, 0, 1, box.height(), QColor(theme.outline))
            self.paint_content(painter, look.row, box.adjusted(TICK_WIDTH + indent, 0, -RIGHT_MARGIN, -1))
        return picture


def paint_line(painter: QPainter, box: QRect, text: str, face: QFont, colour: str, *, keep_end: bool = False) -> None:
    painter.setFont(face)
    painter.setPen(QColor(colour))
    cut = Qt.TextElideMode.ElideLeft if keep_end else Qt.TextElideMode.ElideRight
    shown = painter.fontMetrics().elidedText(" ".join(text[:200].split()), cut, box.width())
    align = Qt.AlignmentFlag
    painter.drawText(box, align.AlignVCenter | align.AlignAbsolute | align.AlignLeft, shown)


def _paint_chips_and_byline(painter: QPainter, chips: Sequence[Chip], byline: str, box: QRect) -> None:
    rest = box.adjusted(paint_chips(painter, chips, box), 0, 0, 0)
    if rest.width() > 40:
        paint_line(painter, rest, byline, font(12), colours().muted)


def _paint_margin(painter: QPainter, look: Look, box: QRect) -> None:
    """The margin shows a tick box while the row is ticked or hovered, or else an icon for how pressing it is."""
    theme = colours()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if look.ticked or look.hovered:
        painter.setPen(QPen(QColor(theme.primary if look.ticked else theme.muted), 1))
        painter.setBrush(QColor(theme.primary if look.ticked else theme.surface))
        painter.drawRoundedRect(QRectF(box).adjusted(1.5, 1.5, -1.5, -1.5), 3, 3)
        if look.ticked:
            paint_icon(painter, "tick", box, theme.on_primary)
    elif look.row.icon:
        paint_icon(painter, look.row.icon, box, theme.muted)
    elif not look.row.cells and look.row.title:
        tone = max((chip.tone for chip in look.row.chips), key=list(Tone).index, default=Tone.PLAIN)
        ink = theme.outline if tone is Tone.PLAIN else theme.ink(tone).name()
        paint_icon(painter, "alert" if tone is Tone.DANGER else "ring", box, ink)
