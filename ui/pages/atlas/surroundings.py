"""This view shows the graph of one memory, with what can be done to its links."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from muniment.app.actions.intake.links import LinkRequest
from muniment.app.actions.library.atlas.link_graph import link_graph
from muniment.app.actions.review.links import confirm_link, reject_link
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome
from muniment.models.memories.memory import Link
from muniment.ui.commands import Command
from muniment.ui.memory.linking import ask_for_link
from muniment.ui.page_context import PageContext
from muniment.ui.pages.atlas.graph import Graph
from muniment.ui.places import Place
from muniment.ui.widgets.layout import column, row, scrolling
from muniment.ui.widgets.offered import Offered
from muniment.ui.words import tr


class Surroundings(QWidget):
    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self.graph = Graph()
        self.commands = (
            Command(tr("Open in Library"), self._open, ("O",), enabled=self.isVisible),
            Command(tr("Link to…"), self._link, ("L",), enabled=self.isVisible),
            Command(
                tr("Confirm link"),
                partial(self._decide, confirm_link, tr("Confirmed the link.")),
                ("C",),
                enabled=lambda: (link := self._chosen_link()) is not None and not link.confirmed,
            ),
            Command(
                tr("Reject link"),
                partial(self._decide, reject_link, tr("Rejected the link.")),
                ("R",),
                enabled=lambda: self._chosen_link() is not None,
            ),
        )
        self._offered = Offered(self.commands)
        self._area = scrolling(column(self.graph))
        self.setLayout(column(self._area, row(self._offered, None), grow=self._area))
        self.setFocusProxy(self.graph)
        self.graph.moved.connect(self._moved)

    def centre_on(self, memory_id: str) -> None:
        self._context.read(lambda workspace: link_graph(workspace, memory_id), self.graph.display, latest=self)

    def _moved(self) -> None:
        self._offered.review()
        centre = self.graph.tiles[self.graph.index].box.center().toPoint()
        # The scroll area learns of a new graph's height only once the layout has run.
        QTimer.singleShot(0, self, lambda: self._area.ensureVisible(centre.x(), centre.y(), 0, 90))

    def _chosen_link(self) -> Link | None:
        return self.graph.current[1] if self.graph.current and self.isVisible() else None

    def _open(self) -> None:
        if node := self.graph.current:
            self._context.go(Place.LIBRARY, node[0].id)

    def _link(self) -> None:
        if self.graph.shown:
            ask_for_link(self._context, self.graph.shown.records[self.graph.shown.centre])

    def _decide(self, verb: Callable[[Reviewer, LinkRequest], Outcome], message: str) -> None:
        if link := self._chosen_link():
            request = LinkRequest(source=link.source, relation=link.relation, target=link.target)
            self._context.decide(
                lambda reviewer, _: verb(reviewer, request), lambda done: self._context.report(done, message)
            )
