"""The stage holds the pages. It builds each when it is first visited, and refreshes only the one that is shown."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from muniment.ui.feature import Mount, Page
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.widgets.notices import EmptyState, opening


class Stage(QStackedWidget):
    turned = Signal()
    """Another page or tab is shown."""
    hinted = Signal()

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self._mounts: list[Mount] = []
        self._built: dict[Place, QWidget] = {}
        self._opening, self._unrevealed = opening(), ""
        self.place: Place | None = None
        self.addWidget(self._opening)
        context.changed.connect(self._refresh)
        context.scope_changed.connect(self._refresh)

    @property
    def places(self) -> list[Place]:
        """Return the places that have a page."""
        return [place for place in Place if self._mounts_at(place)]

    @property
    def page(self) -> Page | None:
        shown = self.currentWidget()
        shown = shown.currentWidget() if isinstance(shown, QTabWidget) else shown
        return shown if isinstance(shown, Page) else None

    def mount(self, mounts: Iterable[Mount]) -> None:
        """If the person went to one of their places too early, they now get what they asked for."""
        self._mounts = sorted([*self._mounts, *mounts], key=lambda mount: mount.order)
        if self.place and not self.page:
            self._show(self.place)
            self.focus_page()
            if self._unrevealed:
                self.reveal(self._unrevealed)

    def turn_to(self, place: Place) -> None:
        if place is not self.place:
            self.place, self._unrevealed = place, ""
            self._show(place)

    def reveal(self, subject: str) -> None:
        self._unrevealed = "" if self.page else subject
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
        """Focus what an empty page offers, or else the page's focus proxy, or else its first field."""
        if page := self.page:
            offers = (each for empty in page.findChildren(EmptyState) for each in _stops(empty, page))
            (next(offers, None) or page.focusProxy() or next(_stops(page, page), page)).setFocus()

    def _mounts_at(self, place: Place | None) -> list[Mount]:
        return [mount for mount in self._mounts if mount.place is place]

    def _show(self, place: Place) -> None:
        if place not in self._built and (mounts := self._mounts_at(place)):
            self._built[place] = self._page(mounts[0]) if len(mounts) == 1 else self._tabs(place, mounts)
            self.addWidget(self._built[place])
        self.setCurrentWidget(self._built.get(place, self._opening))
        self._turned()

    def _page(self, mount: Mount) -> Page:
        page = mount.build(self._context)
        for empty in page.findChildren(EmptyState):
            empty.icon.display(mount.place.icon)
        page.hinted.connect(self.hinted)
        return page

    def _tabs(self, place: Place, mounts: Iterable[Mount]) -> QTabWidget:
        tabs = QTabWidget()
        tabs.setAccessibleName(place.title)
        for mount in mounts:
            tabs.addTab(self._page(mount), (mount.tab or place.title).replace("&", "&&"))
        tabs.currentChanged.connect(self._turned)
        return tabs

    def _turned(self) -> None:
        self._refresh()
        self.turned.emit()

    def _refresh(self) -> None:
        if page := self.page:
            page.refresh()


def _stops(within: QWidget, page: Page) -> Iterator[QWidget]:
    """Return the widgets at which the Tab key can stop."""
    able = (each for each in within.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return (each for each in able if each.isVisibleTo(page))
