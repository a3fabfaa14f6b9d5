"""A queue's page has its list on the left, and the review on the right."""

import sys
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt

from muniment.app.actions.review.transaction import Outcome
from muniment.models.vocabulary import Queue
from muniment.ui.commands import Command, Group
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.pages.inbox.decisions import Action
from muniment.ui.pages.inbox.lazy_dialogs import ask_for_chat, choose_client, choose_import, choose_project
from muniment.ui.pages.inbox.listing import Listing
from muniment.ui.pages.inbox.review import Review
from muniment.ui.places import Place
from muniment.ui.preferences import USE, Use
from muniment.ui.queues import QUEUES
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.layout import column, frame, row, split
from muniment.ui.widgets.memory_list import MemoryList
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.text import Elided
from muniment.ui.words import counted, tr

_NOTHING = {
    Queue.NEEDS_YOU: (
        tr("Nothing needs you"),
        tr("Conflicts, high stakes and flagged text come here. No agent is served a proposal until you promote it."),
    ),
    Queue.ROUTINE: (
        tr("No routine proposals"),
        tr("Ordinary proposals wait here, by agent run. Left alone, they lapse in 14 days and stay searchable."),
    ),
    Queue.SNOOZED: (tr("Nothing is snoozed"), tr("Press H on a proposal to put it off for a week.")),
}
_HINTS = (tr("J / K move"), tr("X select"), tr("R reason"))
_STILL_WRITING = sys.maxsize


class QueuePage(Page):
    """A decided row leaves at once, before the write ends, and comes back if the write fails."""

    def __init__(self, context: PageContext, place: Place) -> None:
        super().__init__(context)
        self._queue = QUEUES[place]
        self.listing = Listing()
        self._listed_from: object = None
        self._opened: set[str] = set()
        self._leaving: dict[str, int] = {}
        """These were decided here. Each has the number of the last reading of the queues that may still list it."""
        self._sought: Sequence[str] = ()
        self.list, self.review = MemoryList(place.title, context), Review(context, self._decide)
        self.footnote = Elided(role="muted")
        self._footer = frame(row(self.footnote, margins=(19, 11, 12, 11)), "footer")
        self._routine = Button("", partial(context.go, Place.ROUTINE))
        connect = Button(tr("Connect an agent…"), partial(choose_client, context))
        project = Button(tr("Add a project…"), partial(choose_project, context), "primary")
        for_life = context.preferences.get(USE) is not Use.WORK
        chat = [Button(tr("Bring in a chat…"), partial(ask_for_chat, context))] if for_life else []
        self._first_steps = frame(
            row(*chat, project, connect, Button(tr("Import a file…"), partial(choose_import, context)))
        )
        left = frame(column(self.list, self._footer, spacing=0))
        left.setMinimumWidth(260)
        self._content = OrEmpty(
            split(left, self.review, 380), EmptyState(*_NOTHING[self._queue], self._routine, self._first_steps)
        )
        self.setLayout(column(self._content))
        self.setFocusProxy(self.list)
        self._content.hide()
        self.list.moved.connect(self._show_current)
        self.list.activated.connect(self._toggle_run)
        self.list.picked.connect(lambda key: self._toggle_run() if key in self.listing.runs else None)
        self.review.several.opened.connect(self.reveal)
        self.review.reason.returnPressed.connect(self.list.setFocus, Qt.ConnectionType.QueuedConnection)
        context.queues.loaded.connect(self._loaded)
        context.restored.connect(self._seek)

    def refresh(self) -> None:
        queues = self.context.queues
        if not queues.rows:
            return
        if self._listed_from != (source := (queues.ended, self.context.scope, frozenset(self._opened))):
            self._listed_from = source
            self._leaving = {key: reading for key, reading in self._leaving.items() if reading >= queues.ended}
            ours = queues.of(self._queue, self.context.scope)
            by_run, by_topic = self._queue is Queue.ROUTINE, self._queue is Queue.NEEDS_YOU
            self.listing = Listing(ours, by_run=by_run, by_topic=by_topic, opened=self._opened)
        self.listing = self.listing.without(self._leaving)
        self._content.show()
        self._content.set_empty(not self.listing.keys)
        self.hint(_HINTS if self.listing.keys else ())
        self._say_routine(len(queues.of(Queue.ROUTINE, self.context.scope)) if self._queue is Queue.NEEDS_YOU else 0)
        self.list.display(self.listing.keys, self.listing.load)
        self._show_current()

    def commands(self) -> Sequence[Command]:
        fold = Command(tr("Open or close the group"), self._toggle_run, ("G",), group=Group.VIEW)
        return [*self.review.commands(), *self.list.commands(), *([fold] if self._queue is not Queue.SNOOZED else [])]

    def reveal(self, subject: str) -> None:
        if not self.context.queues.rows:
            self._sought = [subject]
        if subject in self.listing.rows and (run := self.listing.run_of(subject)) and subject not in self.listing.keys:
            self._opened.add(run)
            self.refresh()
        self.list.tick(set())
        self.list.select(subject)

    def _say_routine(self, count: int) -> None:
        self.footnote.setText(counted("{n} routine proposal can wait.", "{n} routine proposals can wait.", count))
        self._routine.setText(counted("Look at {n} routine proposal", "Look at {n} routine proposals", count))
        self._footer.setVisible(count > 0)
        self._routine.setVisible(count > 0)
        self._first_steps.setVisible(self._queue is Queue.NEEDS_YOU and not self.context.queues.projects)

    def _loaded(self) -> None:
        if self.isVisibleTo(self.window()):
            self.refresh()
            if found := next((each for each in self._sought if each in self.listing.rows), None):
                self._sought = ()
                self.reveal(found)
        if not self.context.queues.runner.tasks and not self.context.writes.tasks:
            self._sought = ()

    def _seek(self, ids: Sequence[str]) -> None:
        self._sought = ids
        self.review.ahead.forget(ids)

    def _show_current(self) -> None:
        key, ticked = self.list.current, self.list.ticked
        if key is None:
            self.review.show_nothing()
        elif self.listing.is_topic(key) and not ticked:
            self.review.show_topic(self.listing.runs[key])
        elif ticked or key in self.listing.runs:
            ids = self.listing.ids(ticked or [key])
            run = counted("{n} proposal from one run", "{n} proposals from one run", len(ids))
            self.review.show_several(counted("{n} selected", "{n} selected", len(ids)) if ticked else run, ids)
        else:
            self.review.show_one(key, [each for each in self.list.around() if each not in self.listing.runs])

    def _toggle_run(self) -> None:
        if run := self.listing.run_of(self.list.current or ""):
            self._opened ^= {run}
            self.list.select(run)
            self.refresh()

    def _decide(self, ids: Sequence[str], action: Action, message: Callable[[Outcome], str]) -> None:
        reason = self.review.reason.text()

        def started() -> None:
            self._leaving |= dict.fromkeys(ids, _STILL_WRITING)
            self.review.ahead.deciding(ids)
            self.review.reason.clear()
            self.refresh()
            self.list.setFocus()

        def ended() -> None:
            self._leaving |= {each: self.context.queues.begun for each in ids if each in self._leaving}
            self.review.ahead.decided(ids)

        def done(outcome: Outcome) -> None:
            ended()
            self.context.report(outcome, message(outcome))

        def failed(error: Exception) -> None:
            ended()
            self._seek(ids)
            self.context.fail(error)

        self.context.decide(
            lambda by, progress: action(by, reason=reason, progress=progress), done, failed=failed, started=started
        )
