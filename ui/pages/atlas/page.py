"""The atlas leads from the whole map, down through its clusters, to one memory's graph, and back."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget

from muniment.app.actions.library.atlas.clusters import Region, regions
from muniment.app.actions.library.atlas.survey import Point, survey
from muniment.app.actions.workspace import Workspace
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.markdown import MemoryText
from muniment.ui.page_context import PageContext
from muniment.ui.pages.atlas.surroundings import Surroundings
from muniment.ui.pages.atlas.treemap import CONFLICT, OPEN, Treemap, region_name, topic_name
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.layout import GUTTER, column, frame, row, split
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Elided, label
from muniment.ui.words import counted, tr

_READABLE = 30
"""A cluster of more than this opens as a map of its own."""
_HINTS = tr("Arrows move"), tr("Enter opens"), tr("Backspace goes back")


class _Zoom(NamedTuple):
    title: str
    ids: frozenset[str]
    tile: int
    """The person was at this tile on the map above."""


class AtlasPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._scope = context.scope
        self._points: list[Point] = []
        self._zooms: list[_Zoom] = []
        self._trail: list[str] = []
        """The graphs of these memories were opened, one from another."""
        self.back = Command(tr("Back"), self._back, ("Backspace", "Esc"), enabled=self._can_go_back)
        self.back_button, self.place = Button(tr("← Back"), self.back, "link"), Elided(role="strong")
        legend = tr("Area: stakes and use · Blue: high stakes · {conflict} conflict · {open} open loop")
        self.legend = label(legend.format(conflict=CONFLICT, open=OPEN), "small")
        self.map, self.surroundings = Treemap(), Surroundings(context)
        self.members = Table[Point](
            tr("Memories in the cluster"), {tr("In this cluster"): _line}, lambda point: point.id
        )
        self.views = QStackedWidget()
        self.views.addWidget(split(frame(row(self.map, margins=(0, 0, 8, 0))), self.members, 340, side_is_right=True))
        self.views.addWidget(self.surroundings)
        top = row(self.back_button, self.place, self.legend, grow=self.place)
        empty = EmptyState(tr("Nothing to map yet"), tr("What you promote appears here, by project and topic."))
        self.content = OrEmpty(frame(column(top, self.views, margins=(GUTTER, 14, GUTTER, 14), grow=self.views)), empty)
        self.setLayout(column(self.content))
        self.setFocusProxy(self.map)
        self.map.moved.connect(lambda: self.members.display(self.map.current[1].points if self.map.current else []))
        self.map.activated.connect(self._open_cluster)
        for opening in (self.members.activated, self.members.clicked):
            opening.connect(lambda: self.reveal(each.id) if (each := self.members.current) else None)
        graph = self.surroundings.graph
        graph.activated.connect(lambda: self.reveal(graph.current[0].id) if graph.current else None)

    def commands(self) -> Sequence[Command]:
        return self.back, *self.surroundings.commands

    def refresh(self) -> None:
        if self._scope != self.context.scope:
            self._scope, self._zooms, self._trail = self.context.scope, [], []
        if self._trail:
            self.surroundings.centre_on(self._trail[-1])
        else:
            self.context.read(partial(_survey, self._scope, self._zooms[-1:]), self._surveyed, latest=self, long=True)
        self._turn()

    def reveal(self, subject: str) -> None:
        """Show a memory's graph."""
        if self._trail[-1:] != [subject]:
            self._trail.append(subject)
        self.refresh()
        self.surroundings.setFocus()

    def _surveyed(self, found: tuple[list[Point], list[Region]]) -> None:
        self._points = found[0]
        self.map.display(found[1], self.map.index)
        self._turn(empty=not self._points)

    def _turn(self, *, empty: bool = False) -> None:
        whole = counted("{n} memory", "{n} memories", len(self._points))
        path = [whole, *(zoom.title for zoom in self._zooms)]
        self.place.setText(tr("Links and lineage") if self._trail else "  ›  ".join(path))
        self.legend.setVisible(not self._trail)
        self.back_button.setVisible(bool(self._trail or self._zooms))
        self.views.setCurrentIndex(int(bool(self._trail)))
        self.setFocusProxy(self.surroundings if self._trail else self.map)
        self.content.set_empty(empty and not self._trail)
        self.hint(() if empty and not self._trail else _HINTS)

    def _open_cluster(self) -> None:
        if self.map.current is None:
            return
        region, cluster = self.map.current
        if len(cluster.points) <= _READABLE or len(self.map.tiles) == 1:
            self.members.setFocus()
            return
        title = topic_name(region, cluster) if self._zooms else f"{region_name(region)}: {topic_name(region, cluster)}"
        self._zooms.append(_Zoom(title, frozenset(point.id for point in cluster.points), self.map.index))
        self._redraw(0)

    def _can_go_back(self) -> bool:
        return bool(self._trail or self._zooms or self.members.hasFocus())

    def _back(self) -> None:
        if self._trail:
            self._trail.pop()
            self.refresh()
            (self.surroundings if self._trail else self.members).setFocus()
        elif self.members.hasFocus():
            self.map.setFocus()
        else:
            self._redraw(self._zooms.pop().tile)

    def _redraw(self, tile: int) -> None:
        work = partial(_mapped, self._points, self._zooms[-1:])
        self.context.read(lambda _: work(), lambda found: self.map.display(found, tile), latest=self.map)
        self._turn()


def _survey(scope: str | None, zooms: list[_Zoom], workspace: Workspace) -> tuple[list[Point], list[Region]]:
    points = survey(workspace, scope)
    return points, _mapped(points, zooms)


def _mapped(points: list[Point], zooms: list[_Zoom]) -> list[Region]:
    return regions([point for point in points if all(point.id in zoom.ids for zoom in zooms)])


def _line(point: Point) -> str:
    marks = {CONFLICT: point.conflicted, OPEN: point.open, tr("(cooled)"): point.cooled}
    shown = [mark for mark, applies in marks.items() if applies]
    text = MemoryText(point.content, point.source)
    return " ".join([*shown, text.body.text]) if shown else text
