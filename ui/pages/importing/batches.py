"""This page shows what each import brought and what it contradicts, and offers one decision for all of it."""

from collections.abc import Callable
from functools import partial

from muniment.app.actions.importing import batches
from muniment.app.actions.library import records
from muniment.app.actions.review.batches import adopt_batch, reject_batch
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.review.undo import undo
from muniment.app.actions.workspace import Workspace
from muniment.models.files.imports import Batch, Contradiction
from muniment.models.record import Record
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.pages.importing.conflicts import ConflictsDialog
from muniment.ui.pages.importing.dialog import choose_import
from muniment.ui.places import Place
from muniment.ui.theme import Tone
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.describe import standing_chip, text_of
from muniment.ui.widgets.layout import GUTTER, column, frame, row, split
from muniment.ui.widgets.notices import Banner, EmptyState, OrEmpty
from muniment.ui.widgets.offered import Offered
from muniment.ui.widgets.table import Table
from muniment.ui.words import ago, counted, tr

_SHOWN = 500


class ImportsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._compared: tuple[Batch | None, list[Contradiction]] = None, []
        self.batches: Table[Batch] = Table(
            tr("Imports"),
            {
                tr("When"): lambda each: ago(each.at, context.now()),
                tr("State"): _state,
                tr("From"): lambda each: each.source,
            },
            key=lambda batch: batch.id,
        )
        self.records: Table[Record] = Table(
            tr("What it brought"),
            {tr("Standing"): lambda each: standing_chip(each).text, tr("Memory"): text_of},
            key=lambda record: record.id,
        )
        self.banner = Banner()
        self._commands = [
            self._command(tr("Adopt all"), "A", self._adopt, lambda batch: batch.pending),
            self._command(tr("Put forward"), "F", self._put_forward, lambda batch: batch.derived),
            self._command(tr("Reject all"), "R", self._reject, lambda batch: batch.pending + batch.derived),
            self._command(tr("Contradictions"), "C", self._compare, lambda batch: batch.pending + batch.confirmed),
            self._command(tr("Undo import"), "U", self._undo, lambda batch: not batch.undone),
        ]
        self._offered = Offered(self._commands)
        detail = column(self.banner, self.records, row(self._offered, None), margins=GUTTER, grow=self.records)
        invitation = tr("Drop a CLAUDE.md, a folder of decision records, a CSV or a chat export on this window.")
        empty = EmptyState(
            tr("Nothing imported yet"),
            invitation,
            Button(tr("Import a file…"), partial(choose_import, context), "primary"),
        )
        self._body = OrEmpty(split(self.batches, frame(detail), 380), empty)
        self.setLayout(column(self._body))
        self.setFocusProxy(self.batches)
        self.batches.moved.connect(self._show_current)
        self.records.activated.connect(self._open_record)

    def commands(self) -> list[Command]:
        return self._commands

    def refresh(self) -> None:
        self.context.read(batches.batches, self._display, latest=self)

    def reveal(self, subject: str) -> None:
        self.batches.seek(subject)
        self.refresh()

    def _command(self, title: str, key: str, run: Callable[[Batch], None], applies: Callable[[Batch], int]) -> Command:
        def enabled() -> bool:
            return self.batches.current is not None and bool(applies(self.batches.current))

        def on_current() -> None:
            if batch := self.batches.current:
                run(batch)

        return Command(title, on_current, (key,), enabled=enabled)

    def _open_record(self) -> None:
        if record := self.records.current:
            self.context.go(Place.LIBRARY, record.id)

    def _display(self, found: list[Batch]) -> None:
        self._body.set_empty(not found)
        self.batches.display(found)

    def _show_current(self) -> None:
        self._offered.review()
        if (batch := self.batches.current) is None:
            return

        def first_records(workspace: Workspace) -> list[Record]:
            return records.records(workspace, batches.members(workspace, batch.id)[:_SHOWN])

        self.context.read(first_records, self.records.display, latest=self.records)
        self._announce(batch, self._compared[1] if self._compared[0] == batch else [])
        if self._compared[0] != batch and batches.is_quick_to_compare(batch.pending + batch.confirmed):
            work = partial(batches.contradictions, batch=batch.id)
            self.context.read(work, partial(self._found, batch), latest=self.banner, long=True)

    def _found(self, batch: Batch, found: list[Contradiction]) -> None:
        self._compared = batch, found
        if batch == self.batches.current:
            self._announce(batch, found)

    def _announce(self, batch: Batch, found: list[Contradiction]) -> None:
        if found:
            title = counted("{n} likely contradiction", "{n} likely contradictions", len(found))
            self.banner.display(
                title, tr("Your sources seem to disagree. Press C to see them side by side."), Tone.WARNING
            )
        else:
            more = tr("The first {n} are listed.").format(n=_SHOWN) if batch.records > _SHOWN else ""
            self.banner.display(counted("{n} record", "{n} records", batch.records), f"{_advice(batch)} {more}".strip())

    def _adopt(self, batch: Batch) -> None:
        self._decide(partial(adopt_batch, batch=batch.id), tr("Adopted {name}."), batch)

    def _reject(self, batch: Batch) -> None:
        self._decide(partial(reject_batch, batch=batch.id), tr("Rejected {name}."), batch)

    def _decide(self, decision: Callable[..., Outcome], message: str, batch: Batch) -> None:
        self.context.decide(
            lambda reviewer, progress: decision(reviewer, progress=progress),
            lambda outcome: self.context.report(outcome, message.format(name=batch.source)),
        )

    def _undo(self, batch: Batch) -> None:
        self.context.decide(
            lambda reviewer, progress: undo(reviewer, batch.id, progress=progress),
            lambda _: self.context.say(tr("Withdrew {name}. It can be imported again.").format(name=batch.source)),
        )

    def _put_forward(self, batch: Batch) -> None:
        self.context.write(
            lambda workspace, _: batches.put_forward(workspace, [batch.id]),
            lambda moved: self.context.say(counted("Put {n} forward.", "Put {n} forward.", len(moved))),
        )

    def _compare(self, batch: Batch) -> None:
        def show(found: list[Contradiction]) -> None:
            self._found(batch, found)
            if found:
                ConflictsDialog(self.context, found)
            else:
                self.context.say(tr("No contradiction was found."))

        self.context.write(lambda workspace, progress: batches.contradictions(workspace, batch.id, progress), show)


def _advice(batch: Batch) -> str:
    if batch.derived:
        return tr("Candidates stay out of the inbox until you put them forward.")
    if batch.pending:
        return tr("They wait in the inbox. Decide on them there one by one, or here all at once.")
    return tr("Agents are served those that are in force.") if batch.confirmed else ""


def _state(batch: Batch) -> str:
    if batch.undone:
        return tr("Undone")
    counts = (batch.pending, tr("{n} waiting")), (batch.derived, tr("{n} found")), (batch.confirmed, tr("{n} adopted"))
    return next((words.format(n=f"{count:,}") for count, words in counts if count), tr("Decided"))
