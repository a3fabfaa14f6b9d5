"""This dialog shows where sources seem to contradict one another, a pair at a time, with the ways to settle each."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QHeaderView

from muniment.app.actions.library import records
from muniment.app.actions.review.dispositions import keep_both, supersede
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome
from muniment.models.files.imports import Contradiction
from muniment.models.record import Record
from muniment.ui.commands import Command
from muniment.ui.markdown import MemoryText
from muniment.ui.page_context import PageContext
from muniment.ui.theme import Tone
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.card import Comparison
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.layout import column, scrolling
from muniment.ui.widgets.notices import Banner
from muniment.ui.widgets.table import Table
from muniment.ui.words import tr

_Settle = Callable[[Reviewer, str, str], Outcome]


class ConflictsDialog(Dialog):
    def __init__(self, context: PageContext, found: Sequence[Contradiction], title: str = "") -> None:
        super().__init__(context.window, title or tr("Likely contradictions"), tr("Close"))
        self._context = context
        self.pairs: Table[Contradiction] = Table(
            tr("Likely contradictions"),
            {
                tr("Left"): lambda each: MemoryText(each.one.content, each.one.source),
                tr("Right"): lambda each: MemoryText(each.other.content, each.other.source),
            },
        )
        self.why, self.comparison = Banner(), Comparison()
        self.body.addWidget(self.pairs)
        self.body.addWidget(scrolling(column(self.why, self.comparison, None)), 1)
        choices: dict[str, _Settle] = {
            tr("Keep the left"): lambda reviewer, left, right: supersede(reviewer, right, left),
            tr("Keep the right"): supersede,
            tr("Both are true"): partial(keep_both, contradict=False),
        }
        for at, (title, settle) in enumerate(choices.items()):
            command = Command(title, partial(self._settle, settle), (str(at + 1),))
            self.addAction(command.action(self))
            self.buttons.insertWidget(at, Button.of(command))
        self.cancel.hide()
        self.resize(900, 640)
        self.pairs.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.pairs.moved.connect(self._load)
        self.pairs.display(found)
        self.pairs.fit_height(5)
        self.ask()

    def _load(self) -> None:
        if pair := self.pairs.current:
            self.why.display(tr("Why"), pair.reason, Tone.WARNING)
            self._context.read(partial(records.records, ids=[pair.one.id, pair.other.id]), self._compare, latest=self)

    def _compare(self, both: list[Record]) -> None:
        self.comparison.display(both[0], both[1], self._context.now())

    def _settle(self, settle: _Settle) -> None:
        if pair := self.pairs.current:
            self._context.decide(
                lambda reviewer, _: (pair, settle(reviewer, pair.one.id, pair.other.id)),
                self._settled,
                failed=self.refuse,
            )

    def _settled(self, result: tuple[Contradiction, Outcome]) -> None:
        self._context.report(result[1], tr("Settled the pair."))
        self.error.hide()
        self.pairs.display([each for each in self.pairs.values if each != result[0]])
        if not self.pairs.values:
            self.accept()
