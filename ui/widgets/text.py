"""These widgets show text. Qt's own labels guess at markup, and these never do."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from muniment.ui.markdown import Styled
from muniment.ui.theme import Tone
from muniment.ui.widgets.layout import styled
from muniment.ui.widgets.typeset import NO_MARKS, Marks, Typeset

_COMFORTABLE_WIDTH = 420


def label(text: str = "", role: str = "") -> QLabel:
    """Make a label of one line. `resources/window.qss` lists the roles."""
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
    """This label has one line, and ends in an ellipsis when there is no room."""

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
    """This label wraps, even inside a long word. It can show styled text, and mark slices of it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._styled, self._marks = Styled(""), NO_MARKS
        self._by_width: dict[int, Typeset] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        styled(self, role=role).setText(text)
        self.setSizePolicy(policy)

    def setText(self, text: str, /) -> None:
        self.display(Styled(text))

    def display(self, text: Styled, marks: Marks = NO_MARKS) -> None:
        if (text, marks) != (self._styled, self._marks):
            self._styled, self._marks = text, marks
            self._by_width.clear()
            super().setText(text.text)
            self.updateGeometry()
            self.update()

    def mark(self, slices: Sequence[tuple[int, int]], tone: Tone) -> None:
        """Mark slices of the text that is on the screen."""
        self.display(self._styled, Marks(slices, tone))

    @property
    def marked(self) -> list[str]:
        return [self._styled.text[start:end] for start, end in self._marks.slices]

    def heightForWidth(self, width: int) -> int:
        return self._typeset(width).height

    def sizeHint(self) -> QSize:
        text = self._typeset(_COMFORTABLE_WIDTH)
        return QSize(min(_COMFORTABLE_WIDTH, text.natural_width), text.height)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange):
            self._by_width.clear()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._typeset(self.width()).paint(painter)

    def _typeset(self, width: int) -> Typeset:
        if width not in self._by_width:
            if len(self._by_width) > 8:
                self._by_width.clear()
            alignment = self.alignment() & Qt.AlignmentFlag.AlignHorizontal_Mask
            self._by_width[width] = Typeset(self._styled, self.font(), width, marks=self._marks, alignment=alignment)
        return self._by_width[width]
