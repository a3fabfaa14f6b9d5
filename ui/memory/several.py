"""While several memories are selected, a table of their whole text stands in the place of the card."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from muniment.app.actions.inbox.topics import nearest_held
from muniment.app.actions.library.records import records
from muniment.app.actions.review.transaction import Outcome
from muniment.models.memories.memory import AWAITING_REVIEW
from muniment.models.record import Record
from muniment.ui.markdown import BETWEEN_HEADINGS
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.describe import said, text_of
from muniment.ui.widgets.layout import GUTTER, column
from muniment.ui.widgets.table import Remarked, Table
from muniment.ui.widgets.text import Prose, label
from muniment.ui.words import counted, quoted, scope_name, tr

MOST_SHOWN = 500
"""The table holds this many, and a bulk promotion takes no others, since what is signed must be seen."""


class Several(QWidget):
    opened = Signal(str)
    """The row of the memory with this id was clicked."""

    def __init__(self, context: PageContext, advice: str) -> None:
        super().__init__()
        self._context = context
        self.title, self._rest = label(role="title"), label(role="small")
        self._nearest: Mapping[str, Record] = {}
        columns = {tr("Memory"): lambda each: _in_full(each, self._nearest.get(each.id))}
        self.table = Table[Record](tr("Selected memories"), columns, lambda each: each.id, whole=True)
        self.table.horizontalHeader().hide()
        self.table.setSelectionMode(Table.SelectionMode.NoSelection)  # A key acts on all of them, not on one row.
        self.table.clicked.connect(lambda index: self.opened.emit(self.table.values[index.row()].id))
        parts = self.title, Prose(advice, "muted"), self.table, self._rest
        self.setLayout(column(*parts, margins=(GUTTER, 19, GUTTER, 0), grow=self.table))

    def display(self, title: str, ids: Sequence[str]) -> None:
        self.title.setText(title)
        self._rest.setText(tr("And {n:,} more.").format(n=len(ids) - MOST_SHOWN))
        self._rest.setVisible(len(ids) > MOST_SHOWN)
        self._context.read(partial(records, ids=ids[:MOST_SHOWN]), self._list, latest=self)

    def _list(self, shown: Sequence[Record]) -> None:
        """The rows do not wait for their neighbours, which may have to be compared first."""
        waiting = [each.id for each in shown if each.standing in AWAITING_REVIEW]
        self._nearest = {each: self._nearest[each] for each in waiting if each in self._nearest}
        self.table.display(shown)
        if waiting:
            self._context.read(partial(nearest_held, ids=waiting), self._remark, latest=self.table, long=True)

    def _remark(self, nearest: Mapping[str, Record]) -> None:
        self._nearest = nearest
        self.table.display(self.table.values)


def _in_full(record: Record, nearest: Record | None) -> Remarked:
    """A bulk decision signs for the headings, the reach and the source too, so the row shows them."""
    text = text_of(record)
    reach = scope_name(record.scope), record.applies_when.label if record.applies_when else ""
    beside = tr("Nearest in force: {text}").format(text=quoted(text_of(nearest), 140)) if nearest else ""
    remarks = BETWEEN_HEADINGS.join(text.headings), said(record.kind), *reach, record.provenance.source, beside
    return Remarked(text, " · ".join(filter(None, remarks)))


def tally(said: str, outcome: Outcome) -> str:
    """Put how many memories a decision changed where the words say `{count}`."""
    return said.format(count=counted("{n} memory", "{n} memories", len(outcome.changed)))
