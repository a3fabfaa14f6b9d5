"""One memory in the library: its card beside the version before, its links, its history and who was served it."""

from PySide6.QtWidgets import QWidget

from muniment.app.actions.library.browsing import Dossier, Linked
from muniment.app.actions.library.log import LogEntry
from muniment.ui.memory.withdrawal import servings_table
from muniment.ui.memory.wording import link_to, sentence
from muniment.ui.page_context import Desk
from muniment.ui.places import Place
from muniment.ui.widgets.card import Comparison
from muniment.ui.widgets.describe import standing_chip, text_of
from muniment.ui.widgets.layout import GUTTER, column, frame, scrolling
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import heading
from muniment.ui.words import moment, name_of, tr

_ROWS_SHOWN = 8
_ABOUT = 2
"""The column of the history that is needed only where it names other memories too."""


class DossierView(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.cards = Comparison()
        self.links = Table[Linked](
            tr("Links"),
            {
                tr("Link"): lambda each: link_to(each.link, each.other.id),
                tr("Standing"): lambda each: standing_chip(each.other).text,
                tr("Memory"): lambda each: text_of(each.other),
            },
        )
        self.history = Table[LogEntry](
            tr("History"),
            {
                tr("When"): lambda each: moment(each.at, desk.now()),
                tr("Who"): lambda each: name_of(each.by),
                tr("About"): lambda each: each.memories[0],
                tr("What"): lambda each: " — ".join(filter(None, [sentence(each.what), each.reason])),
            },
        )
        self.servings = servings_table(desk)
        self._sections = {
            table: frame(column(heading(table.accessibleName()), table, spacing=2))
            for table in (self.links, self.history, self.servings)
        }
        parts = self.cards, *self._sections.values(), None
        self.scroller = scrolling(column(*parts, spacing=20, margins=(GUTTER, 18, GUTTER, 12)))
        self.setLayout(column(self.scroller))
        self.links.activated.connect(self._follow)

    def display(self, dossier: Dossier) -> None:
        self.cards.display(dossier.shown, dossier.previous, self._desk.now())
        self.links.display(dossier.links)
        self.history.display(dossier.shown.history[::-1])
        self.history.setColumnHidden(_ABOUT, all(each.memories[0] == dossier.shown.id for each in self.history.values))
        self.servings.display(dossier.servings)
        for table, section in self._sections.items():
            table.fit_height(_ROWS_SHOWN)
            table.clearSelection()
            section.setVisible(bool(table.values))

    def _follow(self) -> None:
        if linked := self.links.current:
            self._desk.go(Place.LIBRARY, linked.other.id)
