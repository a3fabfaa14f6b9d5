"""A button shows the key that does the same."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from muniment.ui.commands import Command
from muniment.ui.theme import colours, font
from muniment.ui.widgets.icons import paint_icon
from muniment.ui.widgets.layout import styled


class Button(QPushButton):
    """The roles are `primary`, `danger`, `link`, `quiet`, `filter` and `search`."""

    def __init__(self, text: str, run: Callable[[], object], role: str = "", hint: str = "") -> None:
        super().__init__(autoDefault=False)
        self._hint, self._icon = hint, ""
        self.setText(text)
        styled(self, role=role, keyed=bool(hint))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: run())

    @classmethod
    def of(cls, command: Command, role: str = "") -> "Button":
        return cls(command.title, command, role, command.hint)

    def setText(self, text: str, /) -> None:
        super().setText(text.replace("&", "&&"))

    def show_icon(self, name: str) -> None:
        self._icon = name
        styled(self, pictured=bool(name)).update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Outside a dialog, Qt's buttons answer only to the space bar."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def sizeHint(self) -> QSize:
        room = self.fontMetrics().horizontalAdvance(self._hint) + 10 if self._hint else 0
        return super().sizeHint() + QSize(room, 0)

    def minimumSizeHint(self) -> QSize:
        """Without room, the key is left out."""
        return super().sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        filled = self.property("role") == "primary" and self.isEnabled()
        with QPainter(self) as painter:
            if self._icon:
                paint_icon(painter, self._icon, QRect(10, (self.height() - 16) // 2, 16, 16), colours().muted)
            painter.setFont(font(11))
            painter.setPen(QColor(colours().on_primary if filled else colours().muted))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            if self.width() >= self.sizeHint().width():
                painter.drawText(self.rect().adjusted(0, 0, -12, 0), right, self._hint)
