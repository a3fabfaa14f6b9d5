"""The import dialog reads the files whenever an option changes, and writes nothing until it is told to."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout, QWidget

from muniment.app.actions.importing import chats, proposing
from muniment.app.actions.importing.choosing import as_chosen
from muniment.app.actions.importing.proposing import Reading
from muniment.app.actions.review.adopt import adopt_reading
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.serving.projects import project_of
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import MunimentError
from muniment.models.files.imports import CHATS, Fate, Foreseen, Format, ImportOptions, ImportReport, Preview
from muniment.models.progress import Progress
from muniment.models.scopes import PERSONAL
from muniment.models.vocabulary import Boundary
from muniment.ui.memory.personal import audience, follow_personal
from muniment.ui.memory.project_field import ProjectField
from muniment.ui.page_context import PageContext
from muniment.ui.pages.importing.findings import FORMATS, Findings
from muniment.ui.pages.importing.gauge import Gauge, both
from muniment.ui.places import Place
from muniment.ui.preferences import HIDE_AT_START
from muniment.ui.runner import Cancelled
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog, choose_path
from muniment.ui.widgets.fields import Choice, titled
from muniment.ui.widgets.layout import column, frame, row
from muniment.ui.widgets.text import Elided, Prose, label
from muniment.ui.words import counted, tr

_TYPING_PAUSE = 500
_FORMATS: dict[Format | None, str] = {None: tr("Recognise it"), **dict(FORMATS.items())}
_BOUNDARIES: dict[Boundary | None, str] = {None: tr("As the files say"), **dict(titled(Boundary).items())}
_ENCODINGS = {
    "": tr("Unicode"),
    "cp1252": tr("Western (Windows)"),
    "cp1250": tr("Central European (Windows)"),
    "cp1251": tr("Cyrillic (Windows)"),
    "cp932": tr("Japanese (Shift JIS)"),
    "gb18030": tr("Chinese (GB18030)"),
}


def choose_import(context: PageContext, *, folder: bool = False) -> None:
    choose_path(context.window, tr("Import"), partial(open_import, context), folder=folder)


def open_import(context: PageContext, path: Path) -> None:
    """Several files dropped together become one import."""
    shown = [each for each in context.window.findChildren(ImportDialog) if each.isVisible()]
    (shown[0] if shown else ImportDialog(context)).add(path)


class ImportDialog(Dialog):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context.window, tr("Import"), tr("Import for review"))
        self._context = context
        self._paths: list[Path] = []
        self._pasted = ""
        self._foreseen: Sequence[Foreseen] = ()
        self._reading: Reading | None = None
        self._options: ImportOptions | None = None
        self._writing = False
        self.scope = ProjectField(context, context.scope or "")
        self.format, self.encoding = Choice(_FORMATS), Choice(_ENCODINGS)
        self.boundary, self.audience = Choice(_BOUNDARIES), Prose(role="muted")
        follow_personal(self.scope, self.boundary)
        self.findings, self._files, self._gauge = Findings(context), Elided(role="muted"), Gauge()
        self.adopt = Button(tr("Adopt all"), self._adopt)
        self._lay_out()
        self.scope.editingFinished.connect(self._reconsider)
        self.scope.textEdited.connect(lambda: self._offer(False))
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._typing.timeout.connect(self._reconsider)
        self.scope.textEdited.connect(lambda: self._typing.start())
        for choice in (self.boundary, self.format, self.encoding):
            choice.currentIndexChanged.connect(self._reconsider)
        self.finished.connect(self._gauge.stop)
        self.ask(self._import)
        self._offer(False)

    def add(self, path: Path) -> None:
        self._paths.append(path)
        self._files.setText(", ".join(map(str, self._paths)))
        self._options = None
        folder = path if path.is_dir() else path.parent
        self._context.write(
            lambda workspace, _: PERSONAL if chats.holds_chats(path) else project_of(workspace, folder),
            self._suggest,
            failed=self._failed,
        )

    def paste(self, text: str) -> None:
        self._pasted = text
        self._reading_options.hide()
        self._files.setText(tr("Pasted from a chat"))
        self._suggest(PERSONAL)

    def _suggest(self, project: str) -> None:
        """A chat is personal, and a repository's files belong to its project, unless the person says otherwise."""
        if not self.scope.isModified() and (project == PERSONAL or self.scope.text() in ("", PERSONAL)):
            self.scope.setText(project or self.scope.text())
        self._reconsider()

    def _lay_out(self) -> None:
        placing = _labelled({tr("Project"): self.scope, tr("Visible to"): self.boundary})
        self._reading_options = frame(_labelled({tr("Format"): self.format, tr("Text"): self.encoding}))
        self.scope.setMinimumWidth(220)
        parts = self._files, placing, self.audience, self._reading_options, self.findings, self._gauge
        self.body.addLayout(column(*parts, grow=self.findings), 1)
        meaning = label(tr("Adopting skips the review, in one decision that you can undo."), "small")
        self.buttons.insertWidget(0, meaning)
        self.buttons.insertWidget(self.buttons.count() - 1, self.adopt)
        self.resize(900, 660)

    def _reconsider(self) -> None:
        self._typing.stop()
        if not ((self._paths or self._pasted) and self.isVisible()) or self._writing:
            return
        try:
            typed = {"scope": self.scope.text(), "format": self.format.value, "encoding": self.encoding.value}
            options = ImportOptions.parse({**typed, "boundary": self.boundary.value})
        except MunimentError as error:
            self._failed(error)
            return
        self.error.hide()
        boundary = options.boundary or Boundary.INTERNAL
        self.audience.setText(
            tr("Once you approve it: ") + audience(options.scope, boundary, in_team=self._context.in_team)
        )
        if options == self._options:
            self._offer(self._reading is not None)
            return
        self._options, self._reading = options, None
        self._offer(False)
        paths, pasted, watch = list(self._paths), self._pasted, self._gauge.start()

        def work(workspace: Workspace, progress: Progress) -> tuple[Reading, Preview]:
            if paths:
                reading = proposing.read_paths(paths, options, both(progress, watch), partial(project_of, workspace))
            else:
                reading = chats.read_pasted(pasted, options)
            preview = proposing.preview(workspace, reading, both(progress, watch))
            watch("Comparing", 1, 1)  # A preview that was overtaken meanwhile is never shown.
            return reading, preview

        self._context.write(work, self._previewed, failed=self._failed)

    def _previewed(self, result: tuple[Reading, Preview]) -> None:
        reading, preview = result
        if self._options is None or (reading.scope, reading.boundary) != (self._options.scope, self._options.boundary):
            return
        self._gauge.stop()
        self._reading, self._foreseen = reading, preview.records
        self.findings.display(preview)
        self._offer(bool(preview.records) and not self._typing.isActive())
        if not self.scope.isModified():
            self.findings.records.setFocus()

    def _offer(self, possible: bool) -> None:
        self.ok.setEnabled(possible and bool(self._foreseen))
        self.adopt.setEnabled(possible and any(each.fate is not Fate.CANDIDATE for each in self._foreseen))

    def _import(self) -> None:
        if reading := self._as_chosen():
            watch = self._begin()
            self._context.write(
                lambda workspace, progress: proposing.import_reading(
                    workspace, reading, both(progress, watch), put_forward=True
                ),
                partial(_imported, self._context, self),
                failed=self._failed,
            )

    def _adopt(self) -> None:
        if reading := self._as_chosen():
            watch = self._begin()
            self._context.decide(
                lambda reviewer, progress: adopt_reading(reviewer, reading, progress=both(progress, watch)),
                partial(_imported, self._context, self),
                failed=self._not_adopted,
            )

    def _as_chosen(self) -> Reading | None:
        return as_chosen(self._reading, self.findings.choices.chosen) if self._reading else None

    def _begin(self) -> Progress:
        if self.boundary.value is Boundary.PRIVATE:  # Or anyone could read it by starting the window again.
            self._context.preferences.put(HIDE_AT_START, True)
        self._writing = True
        self._offer(False)
        return self._gauge.start()

    def _not_adopted(self, error: Exception) -> None:
        """Declining to give the passphrase leaves the preview as it was."""
        self._writing = False
        self._gauge.stop()
        self.refuse(error)
        self._offer(True)

    def _failed(self, error: Exception) -> None:
        self._writing = False
        if not isinstance(error, Cancelled):
            self._gauge.stop()
            self.refuse(error)
            self._offer(self._reading is not None and not self.scope.isModified())


def _labelled(fields: Mapping[str, QWidget]) -> QBoxLayout:
    for title, field in fields.items():
        field.setAccessibleName(title)
    return row(*(part for title, field in fields.items() for part in (label(title, "muted"), field)), None)


def _imported(context: PageContext, dialog: ImportDialog, report: ImportReport) -> None:
    """It may have been committed just as the person cancelled, and is reported all the same."""
    dialog.accept()
    adopted = counted("Adopted {n} record.", "Adopted {n} records.", report.decided)
    imported = counted("Imported {n} record.", "Imported {n} records.", report.added)
    context.report(Outcome(decision=report.batch), adopted if report.decided else imported)
    if report.batch and not (report.decided or CHATS.isdisjoint(report.formats)):
        context.go(Place.NEEDS_YOU)  # It also leads to whatever is only routine.
    elif report.batch:
        context.go(Place.HISTORY, report.batch)
