"""The sidebar, the palette and the list of keys all show short entries under the titles of their sections."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QFont, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from muniment.ui.markdown import MemoryText, Styled
from muniment.ui.theme import colours, font
from muniment.ui.widgets.icons import paint_icon
from muniment.ui.widgets.table import Index
from muniment.ui.widgets.typeset import Typeset

T = TypeVar("T")


class Entry(NamedTuple, Generic[T]):
    value: T
    title: str
    section: str = ""
    icon: str = ""
    note: str = ""
    """A count or a key stands at the right."""
    urgent: bool = False
    """The note is drawn so that it catches the eye."""


class EntryList(QListWidget, Generic[T]):
    chosen = Signal(object)
    """The person moved to the entry with this value. `display` and `choose` do not emit it."""

    def __init__(self, name: str, row_height: int = 30) -> None:
        super().__init__()
        self.row_height = row_height
        self.rows: list[Entry[T] | str] = []
        """A string is the title of the section that follows it."""
        self.setAccessibleName(name)
        self.setItemDelegate(_Painter(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.currentRowChanged.connect(lambda: self.chosen.emit(self.current.value) if self.current else None)

    @property
    def entries(self) -> list[Entry[T]]:
        return [each for each in self.rows if not isinstance(each, str)]

    @property
    def current(self) -> Entry[T] | None:
        row = self.rows[self.currentRow()] if self.currentRow() >= 0 else ""
        return None if isinstance(row, str) else row

    def display(self, entries: Sequence[Entry[T]], current: T) -> None:
        """No entry is current if none has that value."""
        rows: list[Entry[T] | str] = []
        for at, entry in enumerate(entries):
            begins = entry.section and (at == 0 or entries[at - 1].section != entry.section)
            rows += [entry.section, entry] if begins else [entry]
        self.blockSignals(True)
        if rows != self.rows:
            self.clear()
            self.rows = rows
            for row in rows:
                self._add(row)
        holding = (at for at, row in enumerate(rows) if not isinstance(row, str) and row.value == current)
        self.setCurrentRow(next(holding, -1))
        self.blockSignals(False)

    def step(self, by: int) -> None:
        """Move past the titles of sections, and around the ends."""
        if stops := [at for at, row in enumerate(self.rows) if not isinstance(row, str)]:
            at = (stops.index(self.currentRow()) + by) % len(stops) if self.current else 0
            self.scrollToItem(self.item(max(0, stops[at] - 1)))
            self.setCurrentRow(stops[at])

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would choose the first entry if none is current, and so leave the page on a mere Tab."""
        self.viewport().update()

    def _add(self, row: Entry[T] | str) -> None:
        item = QListWidgetItem(row if isinstance(row, str) else row.title, self)
        if isinstance(row, str):
            item.setFlags(Qt.ItemFlag.NoItemFlags)
        elif row.note:
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{row.title}, {row.note}")


class _Painter(QStyledItemDelegate, Generic[T]):
    def __init__(self, entries: EntryList[T]) -> None:
        super().__init__(entries)
        self._list = entries

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._list.row_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme = self._list.rows[index.row()], colours()
        painter.save()
        if isinstance(row, str):
            painter.setFont(font(11, QFont.Weight.Medium))
            painter.setPen(QColor(theme.muted))
            painter.drawText(option.rect.adjusted(10, 0, 0, -4), Qt.AlignmentFlag.AlignBottom, row)
        else:
            _paint_entry(painter, row, option.rect.adjusted(1, 1, -1, -1), option.state)
        painter.restore()


def _paint_entry(painter: QPainter, entry: Entry[T], box: QRect, state: QStyle.StateFlag) -> None:
    theme, selected = colours(), QStyle.StateFlag.State_Selected in state
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if selected or QStyle.StateFlag.State_MouseOver in state:
        painter.setPen(QColor(theme.primary if QStyle.StateFlag.State_HasFocus in state else "transparent"))
        painter.setBrush(QColor(theme.chosen if selected else theme.code_wash))
        painter.drawRoundedRect(box, 6, 6)
    box = box.adjusted(9, 0, -9, 0)
    if entry.icon:
        paint_icon(
            painter, entry.icon, QRect(box.x(), box.center().y() - 7, 16, 16), theme.text if selected else theme.muted
        )
        box.adjust(25, 0, 0, 0)
    if entry.note:
        painter.setFont(font(12, QFont.Weight.DemiBold if entry.urgent else QFont.Weight.Normal))
        painter.setPen(QColor(theme.accent if entry.urgent else theme.muted))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, entry.note)
        box.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(entry.note) - 14, 0)
    title = entry.title.line if isinstance(entry.title, MemoryText) else Styled(entry.title).on_one_line()
    text = Typeset(title, font(13, QFont.Weight.Medium if selected else QFont.Weight.Normal), box.width(), most_lines=1)
    painter.setPen(QColor(theme.text))
    text.paint(painter, box.x(), box.y() + (box.height() - text.height) // 2)
