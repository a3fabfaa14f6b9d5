"""To link one memory to another, a person chooses the other and then what the link says."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from muniment.app.actions.intake.links import LinkRequest, ShownLink, propose_link
from muniment.app.actions.review.links import confirm_link
from muniment.app.actions.review.transaction import Outcome
from muniment.app.governance.gate import Proposer
from muniment.models.record import Record
from muniment.models.vocabulary import Relation
from muniment.ui.memory.picker import pick_memory
from muniment.ui.memory.wording import RELATIONS
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.describe import said, text_of
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import Choice
from muniment.ui.widgets.text import Prose
from muniment.ui.words import quoted, tr

# Only a reviewer's signature can put a person's name to anything, and a proposal has none.
_THE_WINDOW = Proposer("system:window")


def ask_for_link(context: PageContext, source: Record) -> None:
    pick_memory(
        context, tr("Link {text} to…").format(text=quoted(text_of(source))), source.id, partial(_Link, context, source)
    )


class _Link(Dialog):
    def __init__(self, context: PageContext, source: Record, target: Record) -> None:
        super().__init__(context.window, tr("How are they linked?"), tr("Link"))
        self._context, self._ends = context, (source.id, target.id)
        self.field(tr("This"), Prose(quoted(text_of(source), 200)))
        self.relation = self.field(tr("Relation"), Choice(RELATIONS, Relation.DEPENDS_ON))
        self.field(tr("That"), Prose(quoted(text_of(target), 200)))
        self.only_propose = self.field("", QCheckBox(tr("Only propose it, for review later")))
        self.ask(self._link)

    def _link(self) -> None:
        link = LinkRequest(source=self._ends[0], relation=self.relation.value, target=self._ends[1])
        if self.only_propose.isChecked():
            self._context.write(
                lambda workspace, _: propose_link(workspace, link, _THE_WINDOW), self._proposed, failed=self.refuse
            )
        else:
            self._context.decide(lambda reviewer, _: confirm_link(reviewer, link), self._confirmed, failed=self.refuse)

    def _proposed(self, link: ShownLink) -> None:
        self.accept()
        self._context.say(tr("The link is {state}.").format(state=said(link.state).lower()))

    def _confirmed(self, outcome: Outcome) -> None:
        self.accept()
        self._context.report(outcome, tr("Confirmed the link."))
