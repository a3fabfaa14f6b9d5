"""Holds the pages: builds each when it is first visited, and refreshes only the one that is shown."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from muniment.ui.desk import Desk
from muniment.ui.feature import Mount, Page
from muniment.ui.places import Place
from muniment.ui.widgets.notices import EmptyState


class Stage(QStackedWidget):
    turned = Signal()
    """Another page or tab is shown."""

    def __init__(self, desk: Desk, mounts: Sequence[Mount]) -> None:
        super().__init__()
        self._desk = desk
        self._mounts = sorted(mounts, key=lambda mount: mount.order)
        self._built: dict[Place, QWidget] = {}
        self.places = [place for place in Place if any(mount.place is place for mount in mounts)]
        self.place: Place | None = None
        desk.changed.connect(self._refresh)
        desk.scope_changed.connect(self._refresh)

    @property
    def page(self) -> Page | None:
        shown = self.currentWidget()
        shown = shown.currentWidget() if isinstance(shown, QTabWidget) else shown
        return shown if isinstance(shown, Page) else None

    def turn_to(self, place: Place) -> None:
        if place is not self.place:
            if place not in self._built:
                self._built[place] = self._build(place)
                self.addWidget(self._built[place])
            self.place = place
            self.setCurrentWidget(self._built[place])
            self._turned()

    def reveal(self, subject: str) -> None:
        if isinstance(tabs := self.currentWidget(), QTabWidget):
            mounts = self._mounts_at(self.place)
            tabs.setCurrentIndex(next((at for at, each in enumerate(mounts) if each.reveals(subject)), 0))
        self.focus_page()
        if self.page:
            self.page.reveal(subject)

    def next_tab(self, step: int) -> None:
        if isinstance(tabs := self.currentWidget(), QTabWidget):
            tabs.setCurrentIndex((tabs.currentIndex() + step) % tabs.count())
            self.focus_page()

    def focus_page(self) -> None:
        """On the widget that the page names as its focus proxy, or else on its first. If empty, on what it offers."""
        if page := self.page:
            offers = (each for empty in page.findChildren(EmptyState) for each in _stops(empty, page))
            (next(offers, None) or page.focusProxy() or next(_stops(page, page), page)).setFocus()

    def _mounts_at(self, place: Place | None) -> list[Mount]:
        return [mount for mount in self._mounts if mount.place is place]

    def _build(self, place: Place) -> QWidget:
        mounts = self._mounts_at(place)
        if len(mounts) == 1:
            return mounts[0].build(self._desk)
        tabs = QTabWidget()
        tabs.setAccessibleName(place.title)
        for mount in mounts:
            tabs.addTab(mount.build(self._desk), (mount.tab or place.title).replace("&", "&&"))
        tabs.currentChanged.connect(self._turned)
        return tabs

    def _turned(self) -> None:
        self._refresh()
        self.turned.emit()

    def _refresh(self) -> None:
        if page := self.page:
            page.refresh()


def _stops(within: QWidget, page: Page) -> Iterator[QWidget]:
    """Where the Tab key can stop."""
    able = (each for each in within.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return (each for each in able if each.isVisibleTo(page))
