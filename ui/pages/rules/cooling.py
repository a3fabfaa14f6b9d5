"""This page shows the cooling policy, and what has cooled under it."""

from collections.abc import Sequence

from muniment.app.actions.delegation.cooling import USUAL_POLICY, cool, cooled, cooling_policy
from muniment.app.actions.review.cooling import set_cooling, warm
from muniment.app.actions.review.reviewer import Reviewer
from muniment.models.record import Record
from muniment.models.review.delegation import CoolingPolicy
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.describe import said, text_of
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import number
from muniment.ui.widgets.layout import GUTTER, column, row
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose
from muniment.ui.words import counted, quoted, scope_name, tr

_EXPLANATION = tr(
    "A cooled memory stays in force, and is the first to be left out of a full packet. "
    "A decision on it, or an agent's report of using it, counts as use. "
    "Must-keep, high stakes, cautions and open loops never cool."
)


class CoolingPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._policy = CoolingPolicy()
        self.change = Command(tr("Change policy…"), self._ask, ("C",))
        self.warm = Command(tr("Warm"), self._warm, ("W",), enabled=lambda: self.cooled.current is not None)
        self.summary = Prose()
        self.cooled = Table[Record](
            tr("Cooled memories"),
            {
                tr("Stakes"): lambda record: said(record.stakes),
                tr("Applies to"): lambda record: scope_name(record.scope),
                tr("Cooled memory"): text_of,
            },
            lambda record: record.id,
        )
        self.warm_button = Button.of(self.warm)
        self.content = OrEmpty(self.cooled, EmptyState(tr("Nothing is cooled"), _EXPLANATION))
        top = row(self.summary, self.warm_button, Button.of(self.change), grow=self.summary)
        self.setLayout(column(top, self.content, margins=GUTTER, grow=self.content))
        self.setFocusProxy(self.cooled)
        self.cooled.activated.connect(self._open)

    def commands(self) -> Sequence[Command]:
        return self.warm, self.change

    def refresh(self) -> None:
        self.context.read(lambda workspace: (cooling_policy(workspace), cooled(workspace)), self._show, latest=self)

    def _show(self, found: tuple[CoolingPolicy, list[Record]]) -> None:
        self._policy, records = found
        low, medium = (
            counted("after {n} day", "after {n} days", days) if days else tr("never")
            for days in (self._policy.low, self._policy.medium)
        )
        text = tr("Unused memory cools: low stakes {low}, medium stakes {medium}.")
        self.summary.setText(text.format(low=low, medium=medium) if self._policy.cools else tr("Cooling is off."))
        self.cooled.display(records)
        self.content.set_empty(not records)
        self.warm_button.setVisible(bool(records))

    def _open(self) -> None:
        if chosen := self.cooled.current:
            self.context.go(Place.LIBRARY, chosen.id)

    def _warm(self) -> None:
        if record := self.cooled.current:
            message = tr("Warmed {what}").format(what=quoted(text_of(record)))
            self.context.decide(
                lambda reviewer, _: warm(reviewer, [record.id]), lambda done: self.context.report(done, message)
            )

    def _ask(self) -> None:
        shown = self._policy if self._policy.cools else USUAL_POLICY
        dialog = Dialog(self, tr("When memory cools"), tr("Sign"), " ".join([_EXPLANATION, tr("Zero means never.")]))
        low = dialog.field(tr("Low stakes"), number(shown.low or 0, 0, 3650, tr(" unused days")))
        medium = dialog.field(tr("Medium stakes"), number(shown.medium or 0, 0, 3650, tr(" unused days")))

        def submit() -> None:
            policy = CoolingPolicy(low=low.value() or None, medium=medium.value() or None)
            self.context.decide(
                lambda reviewer, _: _sign(reviewer, policy), lambda _: dialog.accept(), failed=dialog.refuse
            )

        dialog.ask(submit)


def _sign(reviewer: Reviewer, policy: CoolingPolicy) -> None:
    set_cooling(reviewer, policy)
    cool(reviewer.workspace)
