"""A page speaks about itself through a banner, an empty state or a budget bar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QStackedWidget, QWidget

from muniment.ui.theme import Tone
from muniment.ui.widgets.icons import Icon
from muniment.ui.widgets.layout import GUTTER, column, row, styled
from muniment.ui.widgets.text import Elided, Prose, label
from muniment.ui.words import tr


def opening() -> QLabel:
    """Make a label that stands in for what is still being loaded."""
    made = label(tr("Opening…"), "muted")
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


class Banner(QFrame):
    """A banner is hidden while it has no title."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.text = label(role="strong"), Prose()
        self.title.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(row(self.title, self.text, spacing=10, margins=(14, 12, 14, 12), grow=self.text))
        styled(self, role="banner").hide()

    def display(self, title: str, text: str = "", tone: Tone = Tone.PLAIN) -> None:
        styled(self.title, tone=tone.value).setText(title)
        self.text.setText(text)
        styled(self, tone=tone.value).setVisible(bool(title))


class EmptyState(QWidget):
    """An empty state says why there is nothing here, and offers what to do next."""

    def __init__(self, title: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title, self.text = label(title, "title"), Prose(text, "muted")
        for each in (self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.text.setFixedWidth(340)
        self.icon = Icon()
        parts = (
            None,
            row(None, self.icon, None),
            self.title,
            row(None, self.text, None),
            row(None, *buttons, None, margins=(0, 6, 0, 0)),
            None,
        )
        self.setLayout(column(*parts, spacing=10, margins=GUTTER))


class OrEmpty(QStackedWidget):
    """This shows its content, or else its empty state."""

    def __init__(self, content: QWidget, empty: QWidget) -> None:
        super().__init__()
        self.addWidget(content)
        self.addWidget(empty)

    def set_empty(self, empty: bool) -> None:
        """Show the empty state or the content. The keyboard's focus goes with it."""
        self.setCurrentIndex(int(empty))


class BudgetBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.figures = Elided(role="muted"), label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self.setLayout(row(self.title, self._bar, self.figures, spacing=16, grow=self._bar))

    def display(self, title: str, used: int, budget: int) -> None:
        figures = tr("{used:,} of {budget:,} tokens") if used <= budget else tr("over {budget:,} tokens")
        self.title.setText(title)
        self.figures.setText(figures.format(used=used, budget=budget))
        self._bar.setAccessibleName(f"{title}: {self.figures.text()}")
        self._bar.setUpdatesEnabled(False)  # Or each new value would paint the whole window there and then.
        self._bar.setRange(0, budget)
        styled(self._bar, tone="danger" if used > budget else "").setValue(min(used, budget))
        self._bar.setUpdatesEnabled(True)
