"""These functions build a row, a column or a frame in one expression."""

from typing import TypeAlias, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QSplitter, QVBoxLayout, QWidget

W = TypeVar("W", bound=QWidget)
Part: TypeAlias = QWidget | QLayout | None
"""None takes up the spare room."""
Margins: TypeAlias = int | tuple[int, int, int, int]

GUTTER = 22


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


def split(left: QWidget, right: QWidget, left_width: int = 360) -> QSplitter:
    splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([left_width, left_width])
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
