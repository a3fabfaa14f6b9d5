"""This view shows a unified diff, with its added and removed lines in colour."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QColor, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit

from muniment.ui.theme import colours
from muniment.ui.widgets.fields import text_box
from muniment.ui.words import tr


class _Colouring(QSyntaxHighlighter):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The appearance can change while the diff is on the screen."""
        if event.type() is QEvent.Type.PaletteChange:
            self.rehighlight()
        return False

    def highlightBlock(self, text: str) -> None:
        shades, style = colours(), QTextCharFormat()
        if text.startswith(("--- ", "+++ ", "@@")):
            style.setForeground(QColor(shades.muted))
        elif text.startswith(("+", "-")):
            style.setForeground(QColor(shades.good if text[0] == "+" else shades.danger))
            style.setBackground(QColor(shades.good_wash if text[0] == "+" else shades.danger_wash))
        self.setFormat(0, self.currentBlock().length(), style)


def patch_view(diff: str = "") -> QPlainTextEdit:
    view = text_box(diff, read_only=True, role="code")
    view.setAccessibleName(tr("The change"))
    view.installEventFilter(_Colouring(view.document()))
    return view
