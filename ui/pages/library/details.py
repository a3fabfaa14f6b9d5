"""The details of a memory are its card, the version before it, its links, its history and who was served it."""

from PySide6.QtWidgets import QWidget

from muniment.app.actions.library.browsing import Linked, MemoryDetails
from muniment.app.actions.library.log import LogEntry
from muniment.ui.memory.delivery import how_it_fares
from muniment.ui.memory.withdrawal import servings_table
from muniment.ui.memory.wording import link_to, sentence
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.widgets.card import Comparison
from muniment.ui.widgets.describe import text_of
from muniment.ui.widgets.layout import column, frame, scrolling
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose, heading
from muniment.ui.words import moment, name_of, quoted, tr

_ROWS_SHOWN = 8


class DetailsView(QWidget):
    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self.cards = Comparison(stacked=True)
        self.links = Table[Linked](tr("Links"), {tr("Link"): _link})
        self.history = Table[LogEntry](
            tr("History"), {tr("When"): lambda each: moment(each.at, context.now()), tr("What"): self._what}
        )
        self.servings = servings_table(context)
        self._sections = {
            table: frame(column(heading(table.accessibleName()), table, spacing=2))
            for table in (self.links, self.history, self.servings)
        }
        for table in self._sections:
            table.horizontalHeader().hide()
        self.delivery = Prose(role="muted")
        parts = self.cards, self.delivery, *self._sections.values(), None
        self.scroller = scrolling(column(*parts, spacing=20, margins=(16, 14, 16, 12)))
        self.setLayout(column(self.scroller))
        self.links.clicked.connect(self._follow)
        self.links.activated.connect(self._follow)

    def display(self, details: MemoryDetails) -> None:
        self.cards.display(details.shown, details.previous, self._context.now())
        self.delivery.setText(how_it_fares(details.shown, details.delivery, self._context.now()))
        self.links.display(details.links)
        self.history.display(details.shown.history[::-1])
        self.servings.display(details.servings)
        for table, section in self._sections.items():
            table.fit_height(_ROWS_SHOWN)
            table.clearSelection()
            section.setVisible(bool(table.values))

    def _what(self, entry: LogEntry) -> str:
        """The history is that of every version, so an entry about another one says so."""
        shown = self.cards.left.record
        other = "" if shown is None or shown.id in entry.memories[:1] else tr(" (another version)")
        return " · ".join(filter(None, [sentence(entry.what) + other, name_of(entry.by), entry.reason]))

    def _follow(self) -> None:
        if linked := self.links.current:
            self._context.go(Place.LIBRARY, linked.other.id)


def _link(linked: Linked) -> str:
    return f"{link_to(linked.link, linked.other.id)} {quoted(text_of(linked.other), 200)}"
