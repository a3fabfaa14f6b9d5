"""These functions build a row, a column or a frame in one expression."""

from typing import TypeAlias, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QSplitter, QVBoxLayout, QWidget

W = TypeVar("W", bound=QWidget)
Part: TypeAlias = QWidget | QLayout | None
"""None takes up the spare room."""
Margins: TypeAlias = int | tuple[int, int, int, int]

GUTTER = 22
_MOST_FOR_A_SIDE = 0.34


def row(*parts: Part, spacing: int = 8, margins: Margins = 0, grow: Part = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins, grow)


def column(*parts: Part, spacing: int = 12, margins: Margins = 0, grow: Part = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins, grow)


def frame(layout: QLayout | None = None, role: str = "") -> QFrame:
    """The style sheet knows the roles `card`, `panel` and `rule`."""
    made = styled(QFrame(), role=role)
    if layout is not None:
        made.setLayout(layout)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(layout))
    return area


class _Split(QSplitter):
    def __init__(self, side: int, width: int) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._side, self._width, self._dragged = side, width, False
        self.splitterMoved.connect(self._leave_to_the_person)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._dragged:
            narrow = min(self._width, round(self.width() * _MOST_FOR_A_SIDE))
            self.setSizes([narrow, self.width() - narrow][:: -1 if self._side else 1])

    def _leave_to_the_person(self) -> None:
        self._dragged = True


def split(left: QWidget, right: QWidget, side_width: int = 360, *, side_is_right: bool = False) -> QSplitter:
    """One half is a side pane. It has this width, or less in a small window, until the person drags its edge."""
    splitter = _Split(int(side_is_right), side_width)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setStretchFactor(int(not side_is_right), 1)
    return splitter


def styled(widget: W, **properties: object) -> W:
    """Set properties that the style sheet selects on."""
    changed = {name: value for name, value in properties.items() if widget.property(name) != value}
    for name, value in changed.items():
        widget.setProperty(name, value)
    if changed and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()
    return widget


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: Margins, grow: Part) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout
