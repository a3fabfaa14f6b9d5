"""The sidebar lists the places and the projects, and says whose key is unlocked."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from muniment.ui.page_context import PageContext
from muniment.ui.places import Place, Section
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.entry_list import Entry, EntryList
from muniment.ui.widgets.layout import column, row, styled
from muniment.ui.widgets.text import label
from muniment.ui.words import tr


class Sidebar(QFrame):
    chosen = Signal(Place)

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self._place = Place.NEEDS_YOU
        self.places, self.foot = EntryList[Place](tr("Places"), 28), EntryList[Place](tr("Workspace"), 28)
        self.projects = EntryList[str | None](tr("Projects"), 28)
        self.who = Button("", self._lock_or_unlock, "quiet")
        parts = row(label("Muniment", "title"), margins=(10, 4, 0, 10)), self.places, self.projects, self.foot, self.who
        self.setLayout(column(*parts, spacing=2, margins=(9, 12, 10, 6), grow=self.projects))
        styled(self, role="sidebar").setFixedWidth(204)
        for each in (self.places, self.projects, self.foot):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for each in (self.places, self.foot):
            each.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            each.chosen.connect(self.point_at, Qt.ConnectionType.QueuedConnection)
            each.chosen.connect(self.chosen)
        self.projects.chosen.connect(context.choose_scope)
        context.queues.loaded.connect(self._list)
        context.scope_changed.connect(self._list, Qt.ConnectionType.QueuedConnection)
        context.lock.changed.connect(self._say_who)
        self._say_who()
        self._list()

    def point_at(self, place: Place) -> None:
        self._place = place
        self._list()

    def _list(self) -> None:
        queues, scope = self._context.queues, self._context.scope
        shown = [each for each in Place if each is not Place.TEAM or self._context.in_team or each is self._place]
        self.places.display([self._entry(each) for each in shown if each.section is not Section.WORKSPACE], self._place)
        self.foot.display([self._entry(each) for each in shown if each.section is Section.WORKSPACE], self._place)
        for each in (self.places, self.foot):
            each.setFixedHeight(each.count() * each.row_height)
        scopes = dict.fromkeys((None, *queues.projects, scope))
        self.projects.display([_project(each, queues.projects) for each in scopes], scope)

    def _entry(self, place: Place) -> Entry[Place]:
        """Only what needs the person is counted, so that the routine queue does not nag."""
        count = self._context.queues.needs_you if place is Place.NEEDS_YOU else 0
        section = "" if place.section in (Section.INBOX, Section.WORKSPACE) else place.section.value
        return Entry(place, place.title, section, place.icon, f"{count:,}" if count else "", urgent=True)

    def _say_who(self) -> None:
        name = self._context.lock.name
        self.who.setText(tr("Unlocked as {name}").format(name=name) if name else tr("Locked"))
        self.who.setToolTip(tr("Click to lock.") if name else tr("Click to unlock."))
        self.who.show_icon("unlocked" if name else "locked")

    def _lock_or_unlock(self) -> None:
        lock = self._context.lock
        if lock.name:
            lock.lock()
        else:
            lock.with_key(lambda _: None)


def _project(scope: str | None, waiting: dict[str, int]) -> Entry[str | None]:
    if scope is None:
        return Entry(scope, tr("All projects"), tr("Projects"), "grid")
    count = f"{waiting[scope]:,}" if waiting.get(scope) else ""
    return Entry(scope, scope or tr("Everywhere"), tr("Projects"), "folder" if scope else "globe", count)
