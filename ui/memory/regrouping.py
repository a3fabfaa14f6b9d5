"""These dialogs combine several memories into one, and split one into several."""

import re
from collections.abc import Callable, Sequence

from muniment.app.actions.review.regrouping import combine, split
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome
from muniment.models.record import Record
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import text_box
from muniment.ui.widgets.verbs import Verb
from muniment.ui.words import tr

COMBINE = Verb(tr("Combine…"), "Shift+C")
SPLIT = Verb(tr("Split…"), "P")

_SENTENCE_END = re.compile(r"(?<=[.!?]) +(?=[A-Z`*])")


def ask_to_combine(context: PageContext, records: Sequence[Record]) -> None:
    ids = [each.id for each in records]
    advice = tr("Write one text for all {n}. It takes their widest reach and highest stakes.").format(n=len(ids))
    dialog = Dialog(context.window, tr("Combine"), tr("Combine"), advice)
    text = "\n".join(dict.fromkeys(each.content for each in records))
    _ask(context, dialog, text, lambda by, typed: combine(by, ids, typed), tr("Combined them into one memory."))


def ask_to_split(context: PageContext, record: Record) -> None:
    dialog = Dialog(context.window, tr("Split"), tr("Split"), tr("Put an empty line between the parts."))

    def decide(by: Reviewer, typed: str) -> Outcome:
        return split(by, record.id, re.split(r"\n\s*\n", typed))

    _ask(context, dialog, _SENTENCE_END.sub("\n\n", record.content), decide, tr("Split it into separate memories."))


def _ask(context: PageContext, dialog: Dialog, text: str, act: Callable[[Reviewer, str], Outcome], said: str) -> None:
    box = text_box(text)
    box.setAccessibleName(tr("Text"))
    dialog.body.addWidget(box, 1)

    def done(outcome: Outcome) -> None:
        dialog.accept()
        context.report(outcome, said)

    def submit() -> None:
        typed = box.toPlainText()
        context.decide(lambda by, _: act(by, typed), done, failed=dialog.refuse)

    dialog.ask(submit)
