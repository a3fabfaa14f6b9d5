"""The workbench shows an open workspace: the sidebar, the current page and the status bar, with every feature."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenuBar, QWidget

from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Drop, Feature, Mount
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.shell.cover import Cover
from muniment.ui.shell.jobs import JobReports
from muniment.ui.shell.menus import Menus, show_keys
from muniment.ui.shell.palette import Palette
from muniment.ui.shell.sidebar import Sidebar
from muniment.ui.shell.stage import Stage
from muniment.ui.shell.status import StatusBar
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import inform
from muniment.ui.widgets.layout import column, frame, row
from muniment.ui.widgets.text import Elided, label
from muniment.ui.words import scope_name, tr


class Workbench(QWidget):
    def __init__(self, context: PageContext, menu_bar: QMenuBar) -> None:
        super().__init__()
        self.context = context
        self.stage, self.sidebar, self.status = Stage(context), Sidebar(context), StatusBar(context)
        self.jobs = JobReports(context)
        self._drops: list[Drop] = []
        self._palette = Command(tr("Search or run a command"), self._open_palette, ("Ctrl+K",), Menu.GO)
        self._own = self._own_commands()
        self._of_features: list[Sequence[Command]] = []
        self._of_the_page: Sequence[Command] = ()
        self.menus = Menus(menu_bar)

        self._title, self._project = label(role="title"), Elided(role="muted")
        search = Button.of(self._palette, "search")
        search.setFixedWidth(300)
        search.show_icon("search")
        header = frame(row(self._title, self._project, None, search, spacing=12, margins=(19, 0, 19, 0)), "header")
        header.setFixedHeight(48)
        self._bars = column(spacing=0)
        right = column(header, self.stage, self._bars, self.status, spacing=0, grow=self.stage)
        self._content, self.cover = frame(row(self.sidebar, right, spacing=0, grow=right)), Cover(context)
        self.setLayout(row(self._content, self.cover, spacing=0))
        self.cover.toggled.connect(self._show_cover)
        self._show_cover()

        self.stage.turned.connect(self._turned)
        self.stage.hinted.connect(self._hint)
        self.sidebar.chosen.connect(self._chosen)
        for places in (self.sidebar.places, self.sidebar.foot):
            places.activated.connect(self.stage.focus_page)
        context.going.connect(self._go)
        context.scope_changed.connect(self._say_project)

    @property
    def commands(self) -> list[Command]:
        return list(chain(self._of_the_page, *self._of_features, self._own))

    def add(self, features: Iterable[Feature]) -> None:
        mounts: list[Mount] = []
        for feature in features:
            mounts += feature.pages
            self._of_features.append(feature.commands(self.context))
            self.jobs.reactions += feature.reactions
            self._drops += feature.drops
            for build in feature.bars:
                self._bars.addWidget(build(self.context))
        self._fill_menus()
        self.stage.mount(mounts)

    def take(self, path: Path) -> None:
        """Handle a file or folder that was dropped on the window."""
        in_order = sorted(self._drops, key=lambda drop: drop.order)
        if drop := next((each for each in in_order if each.accepts(path)), None):
            drop.handle(self.context, path)
        else:
            self.context.say(tr("Muniment cannot read {name}.").format(name=path.name))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The click has made a row current. Its menu opens once that row has been read."""
        if self.stage.geometry().contains(event.pos()):
            self.context.reads.after(partial(self.menus.open_at, event.globalPos()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.take(Path(url.toLocalFile()))

    def _own_commands(self) -> list[Command]:
        context, lock = self.context, self.context.lock
        places = [
            Command(tr("Go to {place}").format(place=each.title), partial(context.go, each), (each.key,), Menu.GO)
            for each in Place
        ]
        return [
            Command(tr("Lock"), lock.lock, ("Ctrl+L",), Menu.FILE, lambda: lock.name is not None),
            Command(tr("Unlock…"), lambda: lock.with_key(lambda _: None), (), Menu.FILE, lambda: lock.name is None),
            Command(tr("Close window"), context.window.close, ("Ctrl+W",), Menu.FILE),
            Command(tr("Quit"), lambda: QApplication.exit(0), ("Ctrl+Q",), Menu.FILE),
            Command(tr("Undo the last decision"), context.undo, ("Z", "Ctrl+Z"), Menu.EDIT),
            self._palette,
            *places,
            Command(tr("Next tab"), partial(self.stage.next_tab, 1), ("Ctrl+PgDown",), Menu.GO),
            Command(tr("Previous tab"), partial(self.stage.next_tab, -1), ("Ctrl+PgUp",), Menu.GO),
            Command(tr("Choose a project"), self.sidebar.projects.setFocus, ("Ctrl+P",), Menu.GO),
            Command(tr("All keys"), lambda: show_keys(context.window, self.menus.entries()), ("?", "F1"), Menu.HELP),
            Command(tr("About Muniment"), self._about, (), Menu.HELP),
        ]

    def _fill_menus(self) -> None:
        """Under the cover, only the commands that show nothing are left."""
        covered = self.cover.is_on
        harmless = [each for each in self._own if each.menu is Menu.FILE]
        self.menus.fill(*([harmless] if covered else [*self._of_features, self._own]))
        self.menus.fill_for_page(() if covered else self._of_the_page)
        self.setAcceptDrops(bool(self._drops) and not covered)

    def _show_cover(self) -> None:
        covered = self.cover.is_on
        changed = covered != self._content.isHidden()
        self._content.setHidden(covered)
        self.cover.setHidden(not covered)
        if changed:
            self._fill_menus()
            (self.cover.setFocus if covered else self.stage.focus_page)()

    def _go(self, place: Place, subject: str) -> None:
        self.stage.turn_to(place)
        self.sidebar.point_at(place)
        self.stage.focus_page()
        if subject:
            self.stage.reveal(subject)

    def _chosen(self, place: Place) -> None:
        self.stage.turn_to(place)
        if not self.sidebar.isAncestorOf(QApplication.focusWidget() or self):
            self.stage.focus_page()

    def _turned(self) -> None:
        page, place = self.stage.page, self.stage.place
        self._of_the_page = page.commands() if page else ()
        self.menus.fill_for_page(() if self.cover.is_on else self._of_the_page)
        self._title.setText(place.title if place else "")
        self._hint()

    def _hint(self) -> None:
        page = self.stage.page
        self.status.hints.setText("     ".join([*(page.hints if page else ()), tr("? all keys")]))

    def _say_project(self) -> None:
        self._project.setText("" if self.context.scope is None else scope_name(self.context.scope))

    def _open_palette(self) -> None:
        Palette(self.context, [each for each in self.menus.entries() if each.value is not self._palette])

    def _about(self) -> None:
        text = tr("Agents propose. You decide. Agents get a signed packet of what was decided.\n\nWorkspace: {path}")
        inform(self, f"Muniment {version('muniment')}", text.format(path=self.context.workspace.home.path))
