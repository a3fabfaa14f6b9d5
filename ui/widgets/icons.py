"""The window's icons are strokes on a grid of 16, kept in `resources/icons.toml` and drawn in any colour."""

import tomllib
from functools import cache

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from muniment.ui.theme import colours
from muniment.ui.words import RESOURCES

_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="{strokes}" fill="none" stroke="{colour}" '
    'stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


class Icon(QWidget):
    """This shows one large, quiet icon. It is hidden until it is given a name."""

    def __init__(self) -> None:
        super().__init__()
        self._name = ""
        self.setFixedSize(32, 32)
        self.hide()

    def display(self, name: str) -> None:
        self._name = name
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self._name, self.rect(), colours().outline)


def paint_icon(painter: QPainter, name: str, box: QRect, colour: str) -> None:
    _renderer(name, colour).render(painter, QRectF(box))


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(_SVG.format(strokes=_strokes()[name], colour=colour).encode())


@cache
def _strokes() -> dict[str, str]:
    return tomllib.loads((RESOURCES / "icons.toml").read_text(encoding="utf-8"))
