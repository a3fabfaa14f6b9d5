"""The library shows one memory on each line, under a header that sorts it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame

from muniment.app.actions.library.listing import Column, file_and_line
from muniment.app.actions.library.records import records
from muniment.app.actions.workspace import Workspace
from muniment.models.record import Record
from muniment.models.vocabulary import Boundary, Level
from muniment.ui.markdown import MemoryText, Styled
from muniment.ui.theme import colours, font
from muniment.ui.widgets import describe
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.chips import CHIP_HEIGHT, Chip, chips_width, paint_chips
from muniment.ui.widgets.layout import styled
from muniment.ui.widgets.row_painters import RIGHT_MARGIN, TICK_WIDTH, RowPainter, paint_line
from muniment.ui.widgets.rows import Row
from muniment.ui.widgets.typeset import Typeset
from muniment.ui.words import day, name_of, tr

TITLES = {
    Column.MEMORY: tr("Memory"),
    Column.FILE: tr("File"),
    Column.KIND: tr("Kind"),
    Column.AUTHOR: tr("Author"),
    Column.ADDED: tr("Added"),
}
_WIDTHS = {Column.FILE: 124, Column.KIND: 88, Column.AUTHOR: 84, Column.ADDED: 76}
"""A narrow list leaves columns out, from the last."""
_LEAST_FOR_THE_MEMORY = 420
_GAP = 12
_SCROLL_BAR = 10


def load_rows(workspace: Workspace, ids: Sequence[str]) -> dict[str, Row]:
    now, rows = workspace.world.clock(), {}
    for record in records(workspace, ids):
        origin = record.provenance
        file = "/".join(file_and_line(origin.source)[0].split("/")[-2:])
        cells = file, describe.said(record.kind), name_of(origin.author), day(origin.recorded_at or now, now)
        rows[record.id] = Row(describe.text_of(record), _chips(record), icon="pin" * record.must_keep, cells=cells)
    return rows


class ColumnPainter(RowPainter):
    HEIGHT = 30

    def paint_content(self, painter: QPainter, row: Row, box: QRect) -> None:
        places = _places(box)
        room = places.pop(Column.MEMORY)
        if row.chips:
            width = min(chips_width(row.chips), room.width() // 2)
            paint_chips(painter, row.chips, QRect(room.right() - width, box.center().y() - 9, width, CHIP_HEIGHT))
            room.adjust(0, 0, -width - _GAP, 0)
        title = row.title.line if isinstance(row.title, MemoryText) else Styled(row.title)
        text = Typeset(title, font(13), room.width(), most_lines=1)
        painter.setPen(QColor(colours().text))
        text.paint(painter, room.x(), room.y() + (room.height() - text.height) // 2)
        for (column, place), cell in zip(places.items(), row.cells, strict=False):
            paint_line(painter, place, cell, font(12), colours().muted, keep_end=column is Column.FILE)


class Header(QFrame):
    clicked = Signal(Column)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {column: Button("", partial(self.clicked.emit, column), "column") for column in Column}
        for button in self.buttons.values():
            button.setParent(self)
        styled(self, role="header").setFixedHeight(30)
        self.display(None, descending=False)

    def display(self, sort: Column | None, *, descending: bool) -> None:
        for column, button in self.buttons.items():
            arrow = ("  ↓" if descending else "  ↑") if column is sort else ""
            styled(button, active=column is sort).setText(TITLES[column] + arrow)

    def minimumSizeHint(self) -> QSize:
        return QSize(260, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        places = _places(self.rect().adjusted(TICK_WIDTH, 0, -RIGHT_MARGIN - _SCROLL_BAR, -1))
        for column, button in self.buttons.items():
            button.setVisible(column in places)
            button.setGeometry(places.get(column, QRect()))


def _places(box: QRect) -> dict[Column, QRect]:
    widths = dict(_WIDTHS)
    while widths and box.width() - sum(widths.values()) < _LEAST_FOR_THE_MEMORY:
        widths.popitem()
    places, left = {}, box.x()
    for column, width in ({Column.MEMORY: box.width() - sum(widths.values())} | widths).items():
        places[column] = QRect(left, box.y(), width - _GAP, box.height())
        left += width
    return places


def _chips(record: Record) -> list[Chip]:
    """Must-keep has its pin in the margin, and high stakes are common enough to be left to the card."""
    plain = record.but(must_keep=False, stakes=Level.MEDIUM)
    standing = [] if record.in_force else [describe.standing_chip(record)]
    warnings = describe.warning_chips(plain.but(boundary=Boundary.INTERNAL))  # Its text already says if it is private.
    return [*standing, *warnings, *describe.upkeep_chips(plain)]
