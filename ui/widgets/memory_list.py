"""This list of memories keeps its place while what it lists changes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView

from muniment.ui.commands import Command, Group
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.row_painters import TICK_WIDTH, RowPainter
from muniment.ui.widgets.rows import Loader, RowModel
from muniment.ui.words import tr


class MemoryList(QListView):
    """One row is current. Any number may be ticked, for an action on them all."""

    moved = Signal()
    """The current row or the ticks changed."""
    picked = Signal(str)
    """The row with this key was clicked, and not in order to tick it."""

    def __init__(self, name: str, context: PageContext, painter: type[RowPainter] = RowPainter) -> None:
        super().__init__(uniformItemSizes=True)
        self.rows = RowModel(context, self)
        self._replacing = False
        self.setModel(self.rows)
        self.setItemDelegate(painter(self.rows))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.selectionModel().currentChanged.connect(self._current_changed)

    @property
    def current(self) -> str | None:
        index = self.currentIndex()
        return self.rows.keys[index.row()] if index.isValid() else None

    @property
    def ticked(self) -> list[str]:
        return [key for key in self.rows.keys if key in self.rows.ticked] if self.rows.ticked else []

    def around(self) -> Sequence[str]:
        """Return the keys that the next key press is likeliest to reach, nearest first."""
        at, keys = self.currentIndex().row(), self.rows.keys
        return [keys[at + by] for by in (1, -1, 2, 3, 4) if 0 <= at + by < len(keys)]

    def display(self, keys: Sequence[str], load: Loader, *, from_the_top: bool = False) -> None:
        """The current row stays current, at its height on the screen. If it has gone, the one after it takes over."""
        before, ticks, at = self.current, len(self.rows.ticked), max(self.currentIndex().row(), 0)
        height = self.visualRect(self.currentIndex()).y()
        successors = () if from_the_top else self.rows.keys[at : at + 50]
        self._replacing = True
        self.rows.replace(keys, load)
        if keys and (from_the_top or not self.currentIndex().isValid()):
            fallback = 0 if from_the_top else min(at, len(keys) - 1)
            self._go(next((keys.index(key) for key in successors if key in keys), fallback))
            bar = self.verticalScrollBar()
            bar.setValue(0 if from_the_top else bar.value() + self.visualRect(self.currentIndex()).y() - height)
        self._replacing = False
        if (before, ticks) != (self.current, len(self.rows.ticked)):
            self.moved.emit()

    def select(self, key: str) -> None:
        if key in self.rows.keys:
            self._go(self.rows.keys.index(key))

    def step(self, by: int) -> None:
        self._go(min(max(self.currentIndex().row() + by, 0), len(self.rows.keys) - 1))

    def tick(self, keys: set[str]) -> None:
        self.rows.ticked = keys
        self.rows.repaint()
        self.moved.emit()

    def commands(self) -> list[Command]:
        def any_rows() -> bool:
            return self.current is not None

        move = partial(Command, enabled=any_rows, group=Group.MOVE)
        return [
            move(tr("Next"), partial(self.step, 1), ("J",), repeats=True),
            move(tr("Previous"), partial(self.step, -1), ("K",), repeats=True),
            move(tr("Select or deselect"), self._toggle, ("X",)),
            move(tr("Select downwards"), partial(self._extend, 1), ("Shift+J",), repeats=True),
            move(tr("Select upwards"), partial(self._extend, -1), ("Shift+K",), repeats=True),
            move(tr("Select all"), lambda: self.tick(set(self.rows.keys)), ("Ctrl+A",)),
            Command(tr("Select none, and return to the list"), self._escape, ("Escape",), group=Group.MOVE),
        ]

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, so a stray one must not move to another row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}
        if event.key() in steps and event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self.current:
            self._extend(steps[event.key()])
        elif event.key() == Qt.Key.Key_End:
            self.step(len(self.rows.keys))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        clicked, start = self.indexAt(event.position().toPoint()).row(), max(self.currentIndex().row(), 0)
        if clicked < 0:
            return
        self._go(clicked)
        if event.button() is not Qt.MouseButton.LeftButton:
            if self.rows.ticked and self.current not in self.rows.ticked:  # Its menu is about this row alone.
                self.tick(set())
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.tick(self.rows.ticked.union(self.rows.keys[min(start, clicked) : max(start, clicked) + 1]))
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier or event.position().x() < TICK_WIDTH:
            self._toggle()
        else:
            if self.rows.ticked:
                self.tick(set())
            self.picked.emit(self.rows.keys[clicked])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has already opened the row, so the second must not close it again."""
        if event.position().x() < TICK_WIDTH:
            self.mousePressEvent(event)

    def _current_changed(self) -> None:
        if not self._replacing:
            self.moved.emit()

    def _go(self, position: int) -> None:
        self.rows.fetch_to(position + 1)
        self.setCurrentIndex(self.rows.index(position))

    def _toggle(self) -> None:
        self.tick(self.rows.ticked ^ {self.current or ""})

    def _extend(self, by: int) -> None:
        start = self.current
        self.step(by)
        self.tick(self.rows.ticked | {key for key in (start, self.current) if key})

    def _escape(self) -> None:
        if self.hasFocus():
            self.tick(set())
        self.setFocus()
