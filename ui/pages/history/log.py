"""This page lists the signed events, newest first, and can undo an earlier decision."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from muniment.app.actions.library.log import LogEntry, log
from muniment.app.actions.library.records import records
from muniment.app.actions.review.undo import undo
from muniment.app.actions.workspace import Workspace
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.markdown import MemoryText
from muniment.ui.memory.wording import sentence
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.widgets.describe import text_of
from muniment.ui.widgets.dialog import confirm
from muniment.ui.widgets.layout import GUTTER, column, row
from muniment.ui.widgets.offered import Offered
from muniment.ui.widgets.table import Remarked, Table
from muniment.ui.widgets.text import Elided
from muniment.ui.words import moment, name_of, quoted, tr

_PAGE = 500


class _Line(NamedTuple):
    entry: LogEntry
    about: Remarked | str


class LogPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._limit = _PAGE
        self.undo = Command(tr("Undo this decision…"), self._undo, ("U",), enabled=lambda: bool(self._decision()))
        self.more = Command(tr("Show earlier"), self._show_earlier, ("E",), enabled=self._has_earlier)
        self._offered = Offered([self.more, self.undo])
        self.signed = Elided(role="muted")
        self.lines = Table[_Line](
            tr("Signed events"),
            {
                tr("When"): lambda line: moment(line.entry.at, context.now()),
                tr("By"): lambda line: name_of(line.entry.by),
                tr("What"): lambda line: sentence(line.entry.what),
                tr("Memory"): lambda line: line.about,
            },
            lambda line: line.entry.id,
        )
        top = row(self.signed, self._offered, grow=self.signed)
        self.setLayout(column(top, self.lines, margins=GUTTER, grow=self.lines))
        self.setFocusProxy(self.lines)
        self.lines.moved.connect(self._moved)
        self.lines.activated.connect(self._open)

    def commands(self) -> Sequence[Command]:
        return self.undo, self.more

    def refresh(self) -> None:
        self.context.read(partial(_lines, self._limit), self.lines.display, latest=self)

    def _moved(self) -> None:
        line = self.lines.current
        self.signed.setText(tr("Event {id}").format(id=line.entry.id[:12]) if line else "")
        self._offered.review()

    def _decision(self) -> str | None:
        return self.lines.current.entry.decision if self.lines.current else None

    def _has_earlier(self) -> bool:
        return len(self.lines.values) >= self._limit

    def _show_earlier(self) -> None:
        self._limit *= 4
        self.refresh()

    def _open(self) -> None:
        if (line := self.lines.current) and line.entry.memories:
            self.context.go(Place.LIBRARY, line.entry.memories[0])

    def _undo(self) -> None:
        decision = self._decision()
        work = partial(
            self.context.decide,
            lambda reviewer, progress: undo(reviewer, decision, progress=progress),
            lambda outcome: self.context.say(tr("Undone.") if outcome.changed else tr("It was already undone.")),
        )
        text = tr("Everything that was decided or imported together with it is withdrawn too. The log keeps both.")
        confirm(self, tr("Undo this decision?"), text, tr("Undo"), work)


def _lines(limit: int, workspace: Workspace) -> list[_Line]:
    entries = log(workspace, limit, receipts=False)[::-1]
    named = records(workspace, list({memory_id for entry in entries for memory_id in entry.memories}))
    texts = {record.id: text_of(record) for record in named}
    return [
        _Line(entry, _about(entry, [texts.get(each, MemoryText(each)) for each in entry.memories])) for entry in entries
    ]


def _about(entry: LogEntry, texts: list[MemoryText]) -> Remarked | str:
    """The other end of a link, and the reason, follow the memory."""
    remark = " · ".join(filter(None, [*(f"→ {quoted(each)}" for each in texts[1:]), entry.reason]))
    return Remarked(texts[0], remark) if texts else remark
