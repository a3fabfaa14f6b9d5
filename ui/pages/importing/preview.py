"""The import dialog: what some files say and what importing them would do, before anything is written."""

from functools import partial
from pathlib import Path

from shiboken6 import isValid

from muniment.app.actions import imports
from muniment.app.actions.imports import Reading
from muniment.app.actions.projects import project_of
from muniment.app.actions.review.adopt import adopt_reading
from muniment.app.actions.review.sitting import Outcome
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import MunimentError
from muniment.models.imports import Fate, Foreseen, Format, ImportOptions, ImportReport, Preview
from muniment.models.progress import Progress
from muniment.models.vocabulary import Level
from muniment.ui.desk import Desk
from muniment.ui.pages.importing.gauge import Gauge, both
from muniment.ui.places import Place
from muniment.ui.runner import Cancelled
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.dialog import Dialog, choose_path
from muniment.ui.widgets.fields import Choice, line, text_box
from muniment.ui.widgets.layout import row
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Elided, Prose, label
from muniment.ui.words import counted, tr

_FORMATS: dict[Format | None, str] = {
    None: tr("Recognise the format"),
    Format.NATIVE: tr("Muniment records"),
    Format.CSV: tr("CSV"),
    Format.MARKDOWN: tr("Instructions or notes"),
    Format.ADR: tr("Decision records"),
    Format.MCP_MEMORY: tr("MCP memory server"),
    Format.MEM0: tr("Mem0"),
    Format.BASIC_MEMORY: tr("basic-memory"),
    Format.EXPORTED_MARKDOWN: tr("Muniment's Markdown"),
    Format.CLAUDE_CODE: tr("Claude Code transcript"),
    Format.CODEX: tr("Codex transcript"),
    Format.CHATGPT: tr("ChatGPT export"),
    Format.CLAUDE_AI: tr("Claude.ai export"),
}
_ENCODINGS = {
    "": tr("Unicode"),
    "cp1252": tr("Western (Windows)"),
    "cp1250": tr("Central European (Windows)"),
    "cp1251": tr("Cyrillic (Windows)"),
    "cp932": tr("Japanese (Shift JIS)"),
    "gb18030": tr("Chinese (GB18030)"),
}
_STATE = 2
"""The column for the state that a file claims. Most files claim none."""
_FATES = {
    Fate.CHANGED: tr("Changed"),
    Fate.REMOVED: tr("Removed"),
    Fate.NEW: tr("New"),
    Fate.CANDIDATE: tr("Candidate"),
    Fate.KNOWN: tr("Known"),
}


def choose_import(desk: Desk, *, folder: bool = False) -> None:
    choose_path(desk.window, tr("Import"), partial(open_import, desk), folder=folder)


def open_import(desk: Desk, path: Path) -> None:
    """Several files dropped together become one import."""
    shown = [each for each in desk.window.findChildren(ImportDialog) if each.isVisible()]
    (shown[0] if shown else ImportDialog(desk)).add(path)


class ImportDialog(Dialog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window, tr("Import"), tr("Import for review"))
        self._desk = desk
        self._paths: list[Path] = []
        self._reading: Reading | None = None
        self._options: ImportOptions | None = None
        self.scope = line(tr("everywhere"), desk.scope or "")
        self.format, self.encoding = Choice(_FORMATS), Choice(_ENCODINGS)
        self.records: Table[Foreseen] = Table(
            tr("What the files say"),
            {
                tr("Change"): lambda each: _FATES[each.fate],
                tr("Kind"): lambda each: (
                    said(each.claim.kind) + tr(", high stakes") * (each.claim.stakes is Level.HIGH)
                ),
                tr("File says"): lambda each: said(state) if (state := each.claim.claimed.promotion_state) else "",
                tr("Memory"): lambda each: each.claim.content,
            },
            key=id,
        )
        self.details = text_box(read_only=True)
        self.remarks = text_box(read_only=True)
        self.summary, self._files, self._gauge = Prose(role="strong"), Elided(role="muted"), Gauge()
        self.adopt = Button(tr("Adopt all"), self._adopt)
        self._lay_out()
        self.records.moved.connect(self._show_current)
        self.scope.editingFinished.connect(self._reconsider)
        self.scope.textEdited.connect(lambda: self._offer(False))
        for choice in (self.format, self.encoding):
            choice.currentIndexChanged.connect(self._reconsider)
        self.finished.connect(self._gauge.stop)
        self.ask(self._import)
        self._offer(False)

    def add(self, path: Path) -> None:
        self._paths.append(path)
        self._files.setText(", ".join(map(str, self._paths)))
        self._options = None
        folder = path if path.is_dir() else path.parent
        self._desk.write(lambda workspace, _: project_of(workspace, folder), self._suggest, failed=self._failed)

    def _suggest(self, project: str) -> None:
        """A repository's files belong to its project, unless the person says otherwise."""
        if not (self.scope.text() or self.scope.isModified()):
            self.scope.setText(project)
        self._reconsider()

    def _lay_out(self) -> None:
        named = (self.scope, tr("Project")), (self.format, tr("Format")), (self.encoding, tr("Text encoding"))
        for widget, name in (*named, (self.details, tr("The whole record")), (self.remarks, tr("What was left out"))):
            widget.setAccessibleName(name)
        self.details.setFixedHeight(84)
        self.remarks.setFixedHeight(64)
        self.remarks.hide()
        self.body.addWidget(self._files)
        self.body.addLayout(row(label(tr("Project"), "muted"), self.scope, self.format, self.encoding, grow=self.scope))
        for part in (self.summary, self.records, self.details, self.remarks, self._gauge):
            self.body.addWidget(part, int(part is self.records))
        meaning = label(tr("Adopting skips the review, in one decision that you can undo."), "small")
        self.buttons.insertWidget(0, meaning)
        self.buttons.insertWidget(self.buttons.count() - 1, self.adopt)
        self.resize(900, 580)

    def _reconsider(self) -> None:
        if not (self._paths and self.isVisible()):
            return
        try:
            typed = {"scope": self.scope.text(), "format": self.format.value, "encoding": self.encoding.value}
            options = ImportOptions.parse(typed)
        except MunimentError as error:
            self._failed(error)
            return
        self.error.hide()
        if options == self._options:
            self._offer(self._reading is not None)
            return
        self._options, self._reading = options, None
        self._offer(False)
        paths, watch = list(self._paths), self._gauge.start()

        def work(workspace: Workspace, progress: Progress) -> tuple[Reading, Preview]:
            reading = imports.read_paths(paths, options, both(progress, watch))
            preview = imports.preview(workspace, reading, both(progress, watch))
            watch("Comparing", 1, 1)  # A preview that was overtaken meanwhile is never shown.
            return reading, preview

        self._desk.write(work, self._previewed, failed=self._failed)

    def _previewed(self, result: tuple[Reading, Preview]) -> None:
        reading, preview = result
        if self._options is None or reading.scope != self._options.scope:
            return
        self._gauge.stop()
        self._reading, report = reading, preview.report
        self.summary.setText(_summary(report))
        self.records.display(preview.records)
        self.records.setColumnHidden(_STATE, not any(each.claim.claimed.promotion_state for each in preview.records))
        left_out = [f"{each.where}: {each.why}" for each in (*report.skipped, *report.notes)]
        self.remarks.setPlainText("\n".join(left_out))
        self.remarks.setVisible(bool(left_out))
        self._offer(bool(preview.records))
        if not self.scope.isModified():
            self.records.setFocus()

    def _show_current(self) -> None:
        current = self.records.current
        self.details.setPlainText(f"{current.claim.content}\n— {current.claim.source}" if current else "")

    def _offer(self, possible: bool) -> None:
        self.ok.setEnabled(possible)
        self.adopt.setEnabled(possible)

    def _import(self) -> None:
        if reading := self._reading:
            watch = self._begin()
            self._desk.write(
                lambda workspace, progress: imports.import_reading(workspace, reading, both(progress, watch)),
                partial(_imported, self._desk, self),
                failed=self._failed,
            )

    def _adopt(self) -> None:
        if reading := self._reading:
            watch = self._begin()
            self._desk.decide(
                lambda reviewer, progress: adopt_reading(reviewer, reading, progress=both(progress, watch)),
                partial(_imported, self._desk, self),
                failed=self._not_adopted,
            )

    def _begin(self) -> Progress:
        self._offer(False)
        return self._gauge.start()

    def _not_adopted(self, error: Exception) -> None:
        """Declining to give the passphrase leaves the preview as it was."""
        self._gauge.stop()
        self.refuse(error)
        self._offer(True)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            self._gauge.stop()
            self.refuse(error)
            self._offer(self._reading is not None and not self.scope.isModified())


def _imported(desk: Desk, dialog: ImportDialog, report: ImportReport) -> None:
    """It may have been committed just as the person cancelled, and is reported all the same."""
    if isValid(dialog):
        dialog.accept()
    adopted = counted("Adopted {n} record.", "Adopted {n} records.", report.decided)
    imported = counted("Imported {n} record.", "Imported {n} records.", report.added)
    desk.report(Outcome(decision=report.batch), adopted if report.decided else imported)
    if report.batch:
        desk.go(Place.HISTORY, report.batch)


def _summary(report: ImportReport) -> str:
    counts = {
        tr("{n} new"): report.added - report.superseding - report.derived,
        tr("{n} changed"): report.superseding,
        tr("{n} removed"): report.retirements,
        tr("{n} found in conversations"): report.derived,
        tr("{n} already known"): report.already_known,
        tr("{n} unreadable"): len(report.skipped),
    }
    parts = [words.format(n=f"{count:,}") for words, count in counts.items() if count] or [tr("Nothing to import")]
    return " · ".join([*parts, *(_FORMATS[each] for each in report.formats)])
