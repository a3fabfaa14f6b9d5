"""Text on the screen. Qt's own labels guess at markup; these never do."""

import html
import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QLabel, QSizePolicy

from muniment.ui.theme import Tone, colours
from muniment.ui.widgets.layout import styled

_LEADING = 3
_COMFORTABLE_WIDTH = 420


def label(text: str = "", role: str = "") -> QLabel:
    """One line. The roles are `title`, `statement`, `strong`, `muted`, `small`, `heading`, `error` and `code`."""
    made = styled(QLabel(), role=role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    return made


def heading(text: str) -> QLabel:
    return label(text.upper(), "heading")


def tooltip(text: str) -> str:
    """A tooltip has no plain mode, so its text is escaped."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


class Elided(QLabel):
    """One line that gives way, with an ellipsis, when there is no room."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        styled(self, role=role).setText(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(" ".join(self.text().split()), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class Prose(QLabel):
    """Text that wraps, even inside a long word, and may have spans marked."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._spans: Sequence[tuple[int, int]] = ()
        self._tone = Tone.PLAIN
        self._layouts: dict[int, QTextLayout] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        styled(self, role=role).setText(text)
        self.setSizePolicy(policy)

    def setText(self, text: str, /) -> None:
        self.mark(text, (), Tone.PLAIN)

    def mark(self, text: str, spans: Sequence[tuple[int, int]], tone: Tone) -> None:
        """Spans are slices of the text. They are set in bold as well as in colour."""
        spans = [(_units(text[:start]), _units(text[:end])) for start, end in spans]
        if (text, spans, tone) != (self.text(), self._spans, self._tone):
            self._spans, self._tone = spans, tone
            self._layouts.clear()
            super().setText(text)
            self.updateGeometry()
            self.update()

    @property
    def marked(self) -> list[str]:
        units = self.text().encode("utf-16-le")
        return [units[2 * start : 2 * end].decode("utf-16-le") for start, end in self._spans]

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._laid_out(width).boundingRect().height())

    def sizeHint(self) -> QSize:
        layout = self._laid_out(_COMFORTABLE_WIDTH)
        width = min(_COMFORTABLE_WIDTH, math.ceil(layout.maximumWidth()) + 1)
        return QSize(width, math.ceil(layout.boundingRect().height()))

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange):
            self._layouts.clear()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self._laid_out(self.width())
        with QPainter(self) as painter:
            if self._spans:
                self._paint_marks(painter, layout)
            layout.draw(painter, QPointF())

    def _paint_marks(self, painter: QPainter, layout: QTextLayout) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours().wash(self._tone))
        for line in map(layout.lineAt, range(layout.lineCount())):
            for start, end in self._spans:
                first, last = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
                for run in line.glyphRuns(first, last - first) if first < last else ():
                    across = run.boundingRect()
                    painter.drawRoundedRect(QRectF(across.x() - 2, line.y(), across.width() + 4, line.height()), 4, 4)
        painter.restore()

    def _laid_out(self, width: int) -> QTextLayout:
        if width not in self._layouts:
            if len(self._layouts) > 8:
                self._layouts.clear()
            layout = self._layouts[width] = QTextLayout(self.text().replace("\n", "\u2028"), self.font())
            option = QTextOption(self.alignment() & Qt.AlignmentFlag.AlignHorizontal_Mask)
            option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
            layout.setTextOption(option)
            layout.setFormats([self._emphasis(start, end) for start, end in self._spans])
            layout.beginLayout()
            top = 0.0
            while (line := layout.createLine()).isValid():
                line.setLineWidth(width)
                line.setPosition(QPointF(0, top))
                top += line.height() + _LEADING
            layout.endLayout()
        return self._layouts[width]

    def _emphasis(self, start: int, end: int) -> QTextLayout.FormatRange:
        style = QTextCharFormat()
        style.setFontWeight(QFont.Weight.DemiBold)
        style.setForeground(colours().ink(self._tone))
        span = QTextLayout.FormatRange()
        span.start, span.length, span.format = start, end - start, style
        return span


def _units(text: str) -> int:
    """Qt counts UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2
