"""The places, the projects, and whose key is unlocked."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.theme import colours, font
from muniment.ui.widgets.layout import column, row, styled
from muniment.ui.widgets.table import Index
from muniment.ui.widgets.text import Elided, heading, label
from muniment.ui.words import tr

_VALUE, _COUNT, _GAP = range(Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 3)
_HEIGHT = 30


class Sidebar(QFrame):
    chosen = Signal(Place)

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self.places, self.projects = _list(tr("Places")), _list(tr("Projects"))
        self._items = {place: QListWidgetItem(place.title, self.places) for place in Place}
        for place, item in self._items.items():
            item.setData(_VALUE, place)
            item.setData(_GAP, 12 * (place is Place.LIBRARY))
        self.places.setFixedHeight(_HEIGHT * len(self._items) + 14)
        self.who = Elided()
        inset = (12, 0, 0, 0)
        self.setLayout(
            column(
                row(label("Muniment", "title"), margins=(11, 4, 0, 6)),
                self.places,
                row(heading(tr("Projects")), margins=(12, 6, 0, 0)),
                self.projects,
                column(self.who, label(tr("Encrypted on this device"), "small"), spacing=4, margins=inset),
                spacing=8,
                margins=(10, 13, 11, 16),
                grow=self.projects,
            )
        )
        styled(self, role="sidebar").setFixedWidth(208)
        self.places.currentItemChanged.connect(lambda item: self.chosen.emit(item.data(_VALUE)))
        self.projects.currentItemChanged.connect(lambda item: context.choose_scope(item.data(_VALUE)))
        context.queues.loaded.connect(self._count)
        context.scope_changed.connect(self._count)
        context.lock.changed.connect(self._say_who)
        self._say_who()

    def point_at(self, place: Place) -> None:
        self.places.setCurrentItem(self._items[place])

    def _count(self) -> None:
        queues, chosen = self._context.queues, self._context.scope
        _set_count(self._items[Place.NEEDS_YOU], queues.needs_you)
        counts: dict[str | None, int] = {
            scope: queues.projects.get(scope or "", 0) for scope in (None, *queues.projects, chosen)
        }
        self.projects.blockSignals(True)
        if list(counts) != [self.projects.item(at).data(_VALUE) for at in range(self.projects.count())]:
            self.projects.clear()
            for scope in counts:
                title = tr("All projects") if scope is None else scope or tr("Everywhere")
                QListWidgetItem(title, self.projects).setData(_VALUE, scope)
        for at, (scope, count) in enumerate(counts.items()):
            _set_count(self.projects.item(at), 0 if scope is None else count)
        self.projects.setCurrentRow(list(counts).index(chosen))
        self.projects.blockSignals(False)

    def _say_who(self) -> None:
        name = self._context.lock.name
        self.who.setText(tr("Unlocked as {name}").format(name=name) if name else tr("Locked"))


class _Entry(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, _HEIGHT + (index.data(_GAP) or 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, selected = colours(), bool(option.state & QStyle.StateFlag.State_Selected)
        is_place = isinstance(index.data(_VALUE), Place)
        box = option.rect.adjusted(1, 1 + (index.data(_GAP) or 0), -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QColor(theme.primary if focused else Qt.GlobalColor.transparent))
            painter.setBrush(QColor(theme.accent_wash if is_place else theme.plain_wash))
            painter.drawRoundedRect(box, 7, 7)
        box.adjust(11, 0, -11, 0)
        ink = theme.accent if selected and is_place else theme.text
        painter.setFont(font(13, QFont.Weight.DemiBold if selected else QFont.Weight.Normal))
        painter.setPen(QColor(ink))
        title = painter.fontMetrics().elidedText(index.data(), Qt.TextElideMode.ElideRight, box.width() - 34)
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, title)
        if count := index.data(_COUNT):
            painter.setFont(font(12, QFont.Weight.DemiBold if is_place else QFont.Weight.Normal))
            painter.setPen(QColor(theme.accent if is_place else theme.muted))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{count:,}")
        painter.restore()


def _list(name: str) -> QListWidget:
    made = QListWidget()
    made.setAccessibleName(name)
    made.setItemDelegate(_Entry(made))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def _set_count(item: QListWidgetItem, count: int) -> None:
    item.setData(_COUNT, count)
    item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{item.text()}, {count}" if count else item.text())
