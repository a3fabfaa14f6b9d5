"""This dialog writes a memory, or a new version of one."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QCheckBox, QWidget

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.review.writing import edit, remember
from muniment.app.governance.must_keep import by_stakes
from muniment.app.governance.screening import screen
from muniment.models.instants import Instant, iso
from muniment.models.memories.claim import Draft
from muniment.models.progress import Progress
from muniment.models.record import Record
from muniment.models.scopes import is_personal
from muniment.models.vocabulary import Boundary, Kind, Level
from muniment.ui.memory.conditions import ConditionFields
from muniment.ui.memory.personal import follow_personal, usual_project
from muniment.ui.memory.project_field import ProjectField
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import Choice, Form, line, text_box, titled
from muniment.ui.widgets.layout import frame, row
from muniment.ui.words import quoted, tr


class Editor(Dialog):
    """With no record it writes a new memory. Either way, what is saved is in force."""

    def __init__(
        self,
        context: PageContext,
        record: Record | None = None,
        must_keep: bool = False,
        then: Callable[[Outcome], object] = lambda outcome: None,
    ) -> None:
        pending = record is not None and record.transaction_time.promoted_at is None
        title = tr("Edit, then promote") if pending else tr("Edit") if record else tr("New memory")
        kept = tr("This makes a new version, in your name. The original stays in history.") if record else ""
        super().__init__(context.window, title, tr("Promote") if pending else tr("Save"), kept)
        self.setMinimumWidth(720)
        self._context, self._record, self._then = context, record, then
        start = record or Record(content="", scope=usual_project(context))
        self.content = self.field(tr("Memory"), text_box(start.content))
        self.content.setFixedHeight(84)
        self.content.moveCursor(QTextCursor.MoveOperation.End)
        short_form = self.field(tr("Short form"), line(tr("Used when a packet is short of room"), start.short_form))
        self._project = ProjectField(context, start.scope)
        self.lines = {
            "short_form": short_form,
            "scope": self.field(tr("Applies to"), self._project),
        }
        left, right = Form(), Form()
        self.choices: dict[str, Choice[Any]] = {
            "kind": left.field(tr("Kind"), Choice(titled(Kind), start.kind)),
            "stakes": right.field(tr("Stakes"), Choice(titled(Level), start.stakes)),
            "boundary": left.field(tr("Visible to"), Choice(titled(Boundary), start.boundary)),
            "confidence": right.field(tr("Confidence"), Choice(titled(Level), start.confidence)),
        }
        self.body.addLayout(row(left, right, spacing=24))
        self.must_keep = QCheckBox(tr("Must keep, wherever it applies"))
        self.must_keep.setChecked(must_keep)
        self._more = Button(tr("Dates, source and tags…"), self._show_details, "link")
        self._narrow = Button(tr("Only for some files or commands…"), self._show_condition, "link")
        self.body.addLayout(row(self.must_keep, None, self._narrow, self._more))
        self.condition = ConditionFields(context, start.applies_when, self._typed_scope)
        self.body.addWidget(self.condition)
        self.condition.setVisible(bool(start.applies_when))
        self._narrow.setVisible(not start.applies_when)
        self._details = self._detail_fields(start)
        self.body.addWidget(self._details)
        served = bool(start.use_guidance or self.lines["reopen_conditions"].text())  # What is signed must be seen.
        self._details.setVisible(served)
        self._more.setVisible(not served)
        self.align_captions()
        self._before = self._values()
        if record is None or not is_personal(start.scope):
            follow_personal(self.lines["scope"], self.choices["boundary"])
        self._preselecting = True
        if record is None:
            self.must_keep.clicked.connect(self._stop_preselecting)
            for name in ("kind", "stakes"):
                self.choices[name].currentIndexChanged.connect(self._preselect)
        self.ask(self._save)

    def _detail_fields(self, start: Record) -> QWidget:
        left, right, valid = Form(), Form(), start.valid_time
        self.lines |= {
            "valid_from": left.field(tr("True from"), line(tr("Now, or a day like 2026-05-03"), _day(valid.start))),
            "valid_to": right.field(tr("True until"), line(tr("Further notice"), _day(valid.end))),
            "reopen_conditions": left.field(
                tr("Revisit if"), line("", "" if start.review_by else start.reopen_conditions)
            ),
            "use_guidance": right.field(tr("How to use"), line("", start.use_guidance)),
            "source": left.field(tr("Source"), line("", start.provenance.source)),
            "tags": right.field(tr("Tags"), line(tr("With commas between"), ", ".join(start.tags))),
        }
        return frame(row(left, right, spacing=24))

    def _show_details(self) -> None:
        self._details.show()
        self.lines["valid_from"].setFocus()
        self._more.hide()

    def _show_condition(self) -> None:
        self.condition.show()
        self.condition.paths.setFocus()
        self._narrow.hide()

    def _typed_scope(self) -> str:
        return self._project.text().strip().lower()

    def _preselect(self) -> None:
        if self._preselecting:
            chosen = {name: choice.value for name, choice in self.choices.items()}
            self.must_keep.setChecked(by_stakes(Draft.parse({"content": "any", **chosen})))

    def _stop_preselecting(self) -> None:
        self._preselecting = False

    def _values(self) -> dict[str, object]:
        typed = {name: field.text() for name, field in self.lines.items()}
        chosen = {name: choice.value for name, choice in self.choices.items()}
        return {"content": self.content.toPlainText(), "applies_when": self.condition.value, **typed, **chosen}

    def _save(self) -> None:
        values = self._values()
        draft, must_keep = Draft.parse(values), self.must_keep.isChecked()
        self._project.require_confirmed()
        changes = {name: value for name, value in values.items() if value != self._before[name]}
        work = partial(_write, self._record, draft, changes, must_keep)
        self._context.decide(work, partial(self._saved, draft), failed=self.refuse)

    def _saved(self, draft: Draft, outcome: Outcome) -> None:
        self._context.report(outcome, tr("Saved {text}").format(text=quoted(screen(draft.content)[0])))
        self._then(outcome)
        self.accept()


def _write(
    record: Record | None, draft: Draft, changes: Mapping[str, object], must_keep: bool, by: Reviewer, _: Progress
) -> Outcome:
    if record is None:
        return remember(by, draft, must_keep=must_keep)
    return edit(by, [record.id], changes, must_keep=must_keep)


def _day(instant: Instant | None) -> str:
    return "" if instant is None else iso(instant)[:10]
