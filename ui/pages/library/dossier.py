"""One memory in the library: its card beside the version before, its links, its history and who was served it."""

from PySide6.QtWidgets import QWidget

from muniment.app.actions.browsing import Dossier, Linked
from muniment.app.actions.log import LogEntry
from muniment.ui.desk import Desk
from muniment.ui.memory.withdrawal import servings_table
from muniment.ui.places import Place
from muniment.ui.widgets.card import Comparison
from muniment.ui.widgets.describe import standing_chip, text_of
from muniment.ui.widgets.layout import GUTTER, column, frame, scrolling
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import heading
from muniment.ui.words import moment, name_of, tr

_ROWS_SHOWN = 8


class DossierView(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.cards = Comparison()
        self.links = Table[Linked](
            tr("Links"),
            {
                tr("Link"): _link_words,
                tr("Standing"): lambda each: standing_chip(each.other).text,
                tr("Memory"): lambda each: text_of(each.other),
            },
        )
        self.history = Table[LogEntry](
            tr("History"),
            {
                tr("When"): lambda each: moment(each.at, desk.now()),
                tr("Who"): lambda each: name_of(each.by),
                tr("Version"): lambda each: next(iter(each.memories), ""),
                tr("What"): lambda each: " — ".join(filter(None, [each.what, each.reason])),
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
        self.servings.display(dossier.servings)
        for table, section in self._sections.items():
            table.fit_height(_ROWS_SHOWN)
            table.clearSelection()
            section.setVisible(bool(table.values))

    def _follow(self) -> None:
        if linked := self.links.current:
            self._desk.go(Place.LIBRARY, linked.other.id)


def _link_words(linked: Linked) -> str:
    link = linked.link
    said = tr("this {relation}") if link.target == linked.other.id else tr("{relation} this")
    return said.format(relation=tr(link.relation.label)) + ("" if link.confirmed else tr(" (proposed)"))
