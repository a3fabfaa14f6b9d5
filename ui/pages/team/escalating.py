"""This dialog asks which teammate should decide."""

from collections.abc import Sequence

from muniment.app.actions.review.members import escalate_to
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.team.overview import other_reviewers
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import Choice, line
from muniment.ui.words import tr


def ask_to_escalate(context: PageContext, ids: Sequence[str]) -> None:
    def ask(names: dict[str, str]) -> None:
        if not names:
            context.say(tr("No other member can decide on that."))
            return
        dialog = Dialog(context.window, tr("Escalate"), tr("Escalate"))
        whom, why = dialog.field(tr("To"), Choice(names)), dialog.field(tr("Why"), line(tr("Optional")))

        def escalated(outcome: Outcome) -> None:
            context.report(outcome, tr("Escalated to {name}.").format(name=names[whom.value]))
            dialog.accept()

        def submit() -> None:
            to, reason = whom.value, why.text()
            context.decide(lambda me, _: escalate_to(me, ids, to, reason=reason), escalated, failed=dialog.refuse)

        dialog.ask(submit)

    context.read(lambda workspace: other_reviewers(workspace, ids), ask)
