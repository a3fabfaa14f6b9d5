"""A person edits when a memory applies here, sees which files that matches, and chooses its guard."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from muniment.app.actions.review.guarding import set_guard
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.serving.delivery import files_matching
from muniment.app.governance.conditions.suggesting import condition_to_guard
from muniment.models.errors import BadInput
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.record import Record
from muniment.models.vocabulary import Guard, PromotionState
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.describe import text_of
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import Choice, Form, line
from muniment.ui.widgets.text import Prose
from muniment.ui.words import counted, quoted, tr

_FILES_NAMED = 3
_TYPING_PAUSE_MILLISECONDS = 250


class ConditionFields(QWidget):
    def __init__(self, context: PageContext, when: AppliesWhen, scope: Callable[[], str]) -> None:
        super().__init__()
        self._context, self._scope = context, scope
        form = Form()
        self.paths = form.field(tr("For files"), line(tr("Any, or globs like src/**/*.py"), ", ".join(when.paths)))
        self.matching = form.field("", Prose(role="muted"))
        commands = line(tr("Any, or first words like git push"), ", ".join(when.commands))
        self.commands = form.field(tr("For commands"), commands)
        self.topic = form.field(tr("For the topic"), line(tr("Any, or a few words of a prompt"), when.topic))
        self.setLayout(form)
        self._show_row = partial(form.setRowVisible, self.matching)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self.look_for_files)
        self.paths.textChanged.connect(lambda: self._pause.start())
        self.look_for_files()

    @property
    def value(self) -> AppliesWhen:
        """It raises `BadInput` for what cannot be a condition."""
        typed = {"paths": self.paths.text(), "commands": self.commands.text(), "topic": self.topic.text()}
        return AppliesWhen.parse(typed)

    def look_for_files(self) -> None:
        try:
            globs = self.value.paths
        except BadInput:
            globs = ()
        self._show_row(bool(globs))
        if globs:
            work = partial(files_matching, scope=self._scope(), globs=globs)
            self._context.read(work, self._show_files, latest=self, long=True)

    def _show_files(self, files: list[str] | None) -> None:
        if not isValid(self):
            return
        if files is None:
            self.matching.setText(tr("No repository of this project is on this device, so its files are not known."))
        elif not files:
            self.matching.setText(tr("No file in the repository matches."))
        else:
            said = counted("It matches {n} file: {files}", "It matches {n} files: {files}", len(files))
            self.matching.setText(
                said.format(files=", ".join(files[:_FILES_NAMED]) + ", …" * (len(files) > _FILES_NAMED))
            )


class GuardDialog(Dialog):
    """For a proposal, saving also promotes it."""

    def __init__(
        self, context: PageContext, record: Record, then: Callable[[Outcome], object] = lambda outcome: None
    ) -> None:
        pending = record.promotion_state is not PromotionState.CONFIRMED
        about = tr("A guard catches an agent's slips, in clients that have hooks. It is not a sandbox.")
        super().__init__(context.window, tr("Guard"), tr("Promote") if pending else tr("Save"), about)
        self.setMinimumWidth(620)
        self._context, self._record, self._then = context, record, then
        self.field(tr("Memory"), Prose()).display(text_of(record).body)
        choices = {
            Guard.REMIND: tr("Remind the agent"),
            Guard.ASK: tr("Ask me first"),
            Guard.BLOCK: tr("Block it, with this memory as the reason"),
        }
        self.guard = self.field(tr("When it comes up"), Choice(choices, record.guard))
        self.condition = ConditionFields(context, condition_to_guard(record), lambda: record.scope)
        self.body.addWidget(self.condition)
        self.align_captions()
        self.ask(self._save)

    def _save(self) -> None:
        work = partial(set_guard, reference=self._record.id, guard=self.guard.value, on=self.condition.value)
        self._context.decide(lambda reviewer, _: work(reviewer, promoting=True), self._saved, failed=self.refuse)

    def _saved(self, outcome: Outcome) -> None:
        self._context.report(outcome, tr("Set the guard of {text}").format(text=quoted(text_of(self._record))))
        self._then(outcome)
        self.accept()
