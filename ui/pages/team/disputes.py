"""This page shows the sides of each dispute next to each other, so that a reviewer can settle it."""

from collections.abc import Callable, Sequence
from functools import partial

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.settle import settle
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.team.overview import disputes
from muniment.models.fields import MAX_NOTE
from muniment.models.instants import Instant
from muniment.models.record import Record
from muniment.models.team.status import Dispute, Side
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.theme import Tone
from muniment.ui.widgets import describe
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.card import Comparison
from muniment.ui.widgets.layout import GUTTER, column, frame, row, scrolling
from muniment.ui.widgets.notices import Banner, EmptyState, OrEmpty
from muniment.ui.widgets.table import Table
from muniment.ui.words import moment, quoted, tr

_DID = {
    "promote": tr("Promoted by {name}"),
    "reject": tr("Rejected by {name}"),
    "merge": tr("Merged by {name}"),
    "retire": tr("Retired by {name}"),
    "retract": tr("Retracted by {name}"),
}


class DisputesPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.table: Table[Dispute] = Table(
            tr("Disputes"),
            {
                tr("Between"): lambda each: ", ".join(dict.fromkeys(side.by for side in each.sides)),
                tr("Memory"): lambda each: describe.text_of(each.records[0]),
            },
            key=lambda each: each.ids,
        )
        self.why, self.comparison = Banner(), Comparison()
        self._commands = [
            Command(tr("Side with the left"), lambda: self._side_with(0), ("1",), enabled=self._chosen),
            Command(tr("Side with the right"), lambda: self._side_with(1), ("2",), enabled=self._chosen),
            Command(tr("Keep all"), self._keep_all, ("3",), enabled=self._has_rivals),
        ]
        self._buttons = [Button.of(each) for each in self._commands]
        case = scrolling(column(self.why, self.comparison, None))
        content = frame(column(self.table, case, row(*self._buttons, None), margins=GUTTER, grow=case))
        calm = tr("When reviewers decide differently at the same time, neither wins: it waits here to be settled.")
        self._content = OrEmpty(content, EmptyState(tr("No disputes"), calm))
        self.setLayout(column(self._content))
        self.setFocusProxy(self.table)
        self.table.moved.connect(self._show_chosen)

    def refresh(self) -> None:
        self.context.read(disputes, self._display, latest=self)

    def commands(self) -> Sequence[Command]:
        return self._commands

    def _display(self, found: list[Dispute]) -> None:
        self._content.set_empty(not found)
        self.hint([tr("1 or 2 choose a side"), tr("Z undo")] if found else [])
        self.table.display(found)
        self.table.fit_height(3)

    def _show_chosen(self) -> None:
        if (dispute := self.table.current) is None:
            return
        now, sides = self.context.now(), _opposed(dispute)
        others = len(dispute.ids) - 2
        more = tr(" Choosing one also supersedes {n} more.").format(n=others) if others > 0 else ""
        reasons = [f"{side.by}: {quoted(side.reason, MAX_NOTE)}" for side in dispute.sides if side.reason]
        self.why.display(tr("Held"), "\n".join([dispute.why + more, *reasons]), Tone.WARNING)
        (left, one), (right, other) = sides
        self.comparison.display(
            _as_left_by(one, left), _as_left_by(other, right), now, titles=(_did(one, now), _did(other, now))
        )
        for button, (_, side) in zip(self._buttons, sides, strict=False):
            button.setText(tr("Side with {name}").format(name=side.by))
        self._buttons[-1].setVisible(self._has_rivals())

    def _side_with(self, position: int) -> None:
        if dispute := self.table.current:
            record, side = _opposed(dispute)[position]
            self._decide(partial(_repeat, side), record)

    def _keep_all(self) -> None:
        if dispute := self.table.current:
            self._decide(lambda reviewer: settle(reviewer, dispute.ids), dispute.records[0])

    def _decide(self, verb: Callable[[Reviewer], Outcome], record: Record) -> None:
        said = tr("Settled {memory}").format(memory=quoted(describe.text_of(record)))
        self.context.decide(lambda reviewer, _: verb(reviewer), lambda outcome: self.context.report(outcome, said))

    def _chosen(self) -> bool:
        return self.table.current is not None

    def _has_rivals(self) -> bool:
        return self.table.current is not None and len(self.table.current.ids) > 1


def _repeat(side: Side, reviewer: Reviewer) -> Outcome:
    """Deciding as one side did, with both in view, ends the dispute."""
    if side.merged_into:
        return dispositions.merge(reviewer, side.id, side.merged_into)
    verbs = {"reject": dispositions.reject, "retire": dispositions.retire, "retract": dispositions.retract}
    return verbs.get(side.disposition, settle)(reviewer, [side.id])


def _opposed(dispute: Dispute) -> list[tuple[Record, Side]]:
    """Return the first side, and the first that differs from it."""
    records = {record.id: record for record in dispute.records}
    first = dispute.sides[0]
    differing = (side for side in dispute.sides if (side.id, side.disposition) != (first.id, first.disposition))
    return [(records[side.id], side) for side in (first, next(differing, first))]


def _as_left_by(side: Side, record: Record) -> Record:
    """The side that rejected it neither promoted it nor made it must-keep."""
    unpromoted = record.but(must_keep=False, transaction_time=record.transaction_time.but(promoted_at=None))
    return unpromoted if side.disposition == "reject" else record


def _did(side: Side, now: Instant) -> str:
    return f"{_DID.get(side.disposition, '{name}').format(name=side.by)}, {moment(side.at, now)}"
