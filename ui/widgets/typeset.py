"""Styled text is broken into lines and painted here, for labels, rows and table cells alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextCharFormat, QTextLayout, QTextLine, QTextOption

from muniment.ui.markdown import Style, Styled
from muniment.ui.theme import MONOSPACE, Tone, colours

_LEADING = 3
_BLOCK_PADDING = 8
_LEFT = Qt.AlignmentFlag.AlignLeft


class Marks(NamedTuple):
    """These slices of a text are set in bold and in colour, to show what differs from another text."""

    slices: Sequence[tuple[int, int]] = ()
    tone: Tone = Tone.PLAIN


NO_MARKS = Marks()


class Typeset:
    """Lines wrap, even inside a long word. Text that needs more than `most_lines` ends in an ellipsis."""

    def __init__(
        self,
        styled: Styled,
        face: QFont,
        width: int,
        *,
        most_lines: int = 0,
        marks: Marks = NO_MARKS,
        alignment: Qt.AlignmentFlag = _LEFT,
    ) -> None:
        def units(index: int) -> int:  # Qt counts UTF-16 units.
            return index if styled.text.isascii() else len(styled.text[:index].encode("utf-16-le")) // 2

        self._face, self._width, self._tone, self._length = face, width, marks.tone, units(len(styled.text))
        self._marks = [(units(start), units(end)) for start, end in marks.slices]
        spans = [(units(start), units(end), style) for start, end, style in styled.spans]
        self._code = [(start, end) for start, end, style in spans if style is Style.CODE]
        self._blocks = [(start, end) for start, end, style in spans if style is Style.CODE_BLOCK]
        self._layout = QTextLayout(styled.text.replace("\n", "\u2028"), face)
        formats = [_range(start, end, _format(style, face)) for start, end, style in spans]
        self._layout.setFormats(formats + [_range(start, end, _marked(marks.tone)) for start, end in self._marks])
        self._lines: list[QTextLine] = []
        self.is_cut = False
        self.height = math.ceil(self._break_into_lines(QTextOption(alignment), most_lines))

    @property
    def natural_width(self) -> int:
        return math.ceil(self._layout.maximumWidth()) + 1

    def paint(self, painter: QPainter, left: float = 0, top: float = 0) -> None:
        """Plain text is drawn with the painter's own pen."""
        theme, pen = colours(), painter.pen()
        painter.save()
        painter.translate(left, top)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.sunken))
        for start, end in self._blocks:
            if lines := [line for line in self._lines if start <= line.textStart() < end]:
                box = QRectF(QPointF(0, lines[0].y()), QPointF(self._width, lines[-1].rect().bottom()))
                painter.drawRoundedRect(box.adjusted(0, -_BLOCK_PADDING, 0, _BLOCK_PADDING), 6, 6)
        self._paint_behind(painter, self._code, QColor(theme.code_wash))
        self._paint_behind(painter, self._marks, theme.wash(self._tone))
        painter.setPen(pen)
        self._layout.draw(painter, QPointF())
        if self.is_cut:
            last = self._lines[-1]
            painter.setFont(self._face)
            painter.drawText(QPointF(last.naturalTextRect().right(), last.y() + last.ascent()), "…")
        painter.restore()

    def _break_into_lines(self, option: QTextOption, most_lines: int) -> float:
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTabStopDistance(28)
        self._layout.setTextOption(option)
        self._layout.beginLayout()
        top, inset = 0.0, 0
        while not self.is_cut and (line := self._layout.createLine()).isValid():
            above, inset = inset, _BLOCK_PADDING * any(start <= line.textStart() < end for start, end in self._blocks)
            top += 1.5 * abs(inset - above)
            line.setLineWidth(self._width - 2 * inset)
            self._lines.append(line)
            if len(self._lines) == most_lines and line.textStart() + line.textLength() < self._length:
                option.setWrapMode(QTextOption.WrapMode.WrapAnywhere)
                self._layout.setTextOption(option)
                line.setLineWidth(self._width - QFontMetricsF(self._face).horizontalAdvance("…"))
                self.is_cut = True
            line.setPosition(QPointF(inset, top))
            top += line.height() + _LEADING
        self._layout.endLayout()
        return top - _LEADING + inset

    def _paint_behind(self, painter: QPainter, slices: Sequence[tuple[int, int]], colour: QColor) -> None:
        painter.setBrush(colour)
        for line in self._lines if slices else ():
            for start, end in slices:
                first, last = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
                for run in line.glyphRuns(first, last - first) if first < last else ():
                    across = run.boundingRect()
                    painter.drawRoundedRect(QRectF(across.x() - 1, line.y(), across.width() + 2, line.height()), 4, 4)


def _format(style: Style, face: QFont) -> QTextCharFormat:
    made = QTextCharFormat()
    match style:
        case Style.CODE | Style.CODE_BLOCK:
            made.setFontFamilies(MONOSPACE)
            made.setFontFixedPitch(True)
            made.setProperty(QTextCharFormat.Property.FontPixelSize, round(max(face.pixelSize(), 12) * 0.9))
        case Style.STRONG:
            made.setFontWeight(QFont.Weight.DemiBold)
        case Style.EMPHASIS:
            made.setFontItalic(True)
        case Style.MUTED:
            made.setForeground(QColor(colours().muted))
    return made


def _marked(tone: Tone) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setFontWeight(QFont.Weight.DemiBold)
    made.setForeground(colours().ink(tone))
    return made


def _range(start: int, end: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
    made = QTextLayout.FormatRange()
    made.start, made.length, made.format = start, end - start, style
    return made
