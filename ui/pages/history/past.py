"""This page shows what was believed at one time about another."""

from collections.abc import Sequence

from muniment.app.actions.library.records import Listing, list_records
from muniment.app.actions.library.timeline import BeliefPeriod, timeline
from muniment.models.errors import BadInput
from muniment.models.instants import Instant, end_of
from muniment.models.record import Record
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.pages.history.plot import TimePlot
from muniment.ui.pages.history.when import When
from muniment.ui.places import Place
from muniment.ui.widgets.describe import text_of
from muniment.ui.widgets.fields import line
from muniment.ui.widgets.layout import GUTTER, column, frame, row
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Elided, label
from muniment.ui.words import counted, day, scope_name, tr

_MOST_SHOWN = 1_000


class PastPage(Page):
    hints = (tr("↑ / ↓ in a date step a day"), tr("Enter opens"))

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._listing = Listing()
        self.as_of, self.valid_at = When(tr("Known on"), tr("now")), When(tr("True on"), tr("the same day"))
        self.words = line(tr("Containing…"))
        self.summary, self.plot = Elided(role="muted"), TimePlot()
        self.memories = Table[Record](
            tr("Memory in force then"),
            {
                tr("True from"): lambda record: self._day(record.valid_time.start),
                tr("True until"): lambda record: self._day(record.valid_time.end),
                tr("Applies to"): lambda record: scope_name(record.scope),
                tr("Memory"): text_of,
            },
            lambda record: record.object_id,
        )
        both = frame(column(self.memories, frame(role="rule"), self.plot, spacing=6, grow=self.memories))
        self.content = OrEmpty(both, EmptyState(tr("Nothing was in force"), tr("Try other dates, or other words.")))
        question = label(tr("As known on")), self.as_of, label(tr("and true on")), self.valid_at, self.words
        self.setLayout(
            column(row(*question, grow=self.words), self.summary, self.content, margins=GUTTER, grow=self.content)
        )
        self.setFocusProxy(self.memories)
        for changed in (self.as_of.chosen, self.valid_at.chosen, self.words.textChanged):
            changed.connect(self.refresh)
        self.memories.moved.connect(self._trace)
        self.memories.activated.connect(self._open)
        self.plot.picked.connect(self._travel)

    def commands(self) -> Sequence[Command]:
        return (
            Command(tr("Choose the time of knowing"), self.as_of.setFocus, ("K",)),
            Command(tr("Choose the time it is about"), self.valid_at.setFocus, ("T",)),
        )

    def refresh(self) -> None:
        try:
            as_of, valid_at = (end_of(each.typed) if each.typed else None for each in (self.as_of, self.valid_at))
            asked = {"as_of": as_of, "valid_at": valid_at, "containing": self.words.text(), "scope": self.context.scope}
            listing = self._listing = Listing.parse({**asked, "limit": _MOST_SHOWN + 1})
        except BadInput as error:
            self.summary.setText(str(error))
        else:
            self.context.read(lambda workspace: list_records(workspace, listing), self._show, latest=self, long=True)

    def _show(self, found: list[Record]) -> None:
        many = tr("The newest {n:,} memories in force. Type words to narrow them.").format(n=_MOST_SHOWN)
        some = counted("{n} memory in force.", "{n} memories in force.", len(found))
        self.summary.setText(many if len(found) > _MOST_SHOWN else some)
        self.content.set_empty(not found)
        self.memories.display(found[:_MOST_SHOWN])

    def _trace(self) -> None:
        if record := self.memories.current:
            self.context.read(lambda workspace: timeline(workspace, record.id), self._draw, latest=self.plot)

    def _draw(self, periods: list[BeliefPeriod]) -> None:
        now = max([self.context.now(), *(period.known_from for period in periods)])
        as_of = self._listing.as_of or now
        self.plot.display(periods, as_of, self._listing.valid_at or as_of, now)

    def _travel(self, as_of: Instant, valid_at: Instant) -> None:
        self.as_of.choose(as_of)
        self.valid_at.choose(valid_at)

    def _open(self) -> None:
        if record := self.memories.current:
            self.context.go(Place.LIBRARY, record.id)

    def _day(self, instant: Instant | None) -> str:
        return "" if instant is None else day(instant, self.context.now())
