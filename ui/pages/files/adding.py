"""This dialog adds a project. It previews what the files say, and then takes one decision."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from muniment.app.actions.importing.choosing import as_chosen
from muniment.app.actions.importing.proposing import preview
from muniment.app.actions.review.adopt import adopt_reading
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.tracking import folders, following
from muniment.app.actions.tracking.following import Importer, Survey
from muniment.app.actions.workspace import Workspace
from muniment.app.importers.instruction_files import is_repository
from muniment.models.files.imports import ImportReport, Preview
from muniment.models.progress import Progress
from muniment.models.vocabulary import Boundary
from muniment.ui.memory.project_field import ProjectField
from muniment.ui.page_context import PageContext
from muniment.ui.pages.importing.findings import Findings
from muniment.ui.pages.importing.gauge import Gauge
from muniment.ui.places import Place
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog, choose_path, inform
from muniment.ui.widgets.fields import Choice, titled
from muniment.ui.widgets.layout import column, row
from muniment.ui.widgets.text import label
from muniment.ui.words import counted, tr


def is_project(path: Path) -> bool:
    return path.is_dir() and is_repository(path)


def choose_project(context: PageContext) -> None:
    choose_path(context.window, tr("Add a project"), partial(open_project, context), folder=True)


def open_project(context: PageContext, folder: Path) -> None:
    if context.is_sample:
        why = tr("This sample is thrown away when you quit. Add projects to your own workspace.")
        inform(context.window, tr("Not in the sample"), why)
    else:
        ProjectDialog(context, folder, lambda tracked: context.go(Place.FILES, tracked.folder))


class ProjectDialog(Dialog):
    def __init__(self, context: PageContext, folder: Path, then: Callable[[folders.Tracked], object]) -> None:
        about = tr("Muniment follows the instruction files in {folder}. It changes none without showing you first.")
        title = tr("Add {name}").format(name=folder.name)
        super().__init__(context.window, title, tr("Adopt the ticked rows"), about.format(folder=folder))
        self._context, self._folder, self._then = context, folder, then
        self._survey: Survey | None = None
        self.scope, self.audience = ProjectField(context), Choice(titled(Boundary), Boundary.INTERNAL)
        self.auto_memory = QCheckBox(tr("Also review what Claude Code notes by itself"))
        self.findings, self._gauge = Findings(context), Gauge()
        self.review = Button(tr("Review them one by one"), self._propose)
        options = row(label(tr("Project"), "muted"), self.scope, label(tr("Visible to"), "muted"), self.audience)
        options.addWidget(self.auto_memory)
        self.scope.setAccessibleName(tr("Project"))
        self.audience.setAccessibleName(tr("Visible to"))
        self.body.addLayout(column(options, self.findings, self._gauge, grow=self.findings), 1)
        self.buttons.insertWidget(
            0, label(tr("Adopting puts them in force, in one decision that you can undo."), "small")
        )
        self.buttons.insertWidget(self.buttons.count() - 1, self.review)
        self.resize(940, 660)
        self.scope.textEdited.connect(lambda: self._offer(False))
        self.scope.editingFinished.connect(self._reconsider)
        self.audience.activated.connect(self._reconsider)
        self.finished.connect(self._gauge.stop)
        self.ask(self._adopt)
        self._read(None, None)

    def _reconsider(self) -> None:
        tracked, chosen = self._survey and self._survey.tracked, (self.scope.text(), self.audience.value)
        if tracked and (tracked.scope, tracked.boundary) == chosen:
            self._offer(True)
        elif self.isVisible():
            self._read(*chosen)

    def _read(self, scope: str | None, boundary: Boundary | None) -> None:
        self._survey = None
        self._offer(False)
        self.error.hide()
        folder, watch = self._folder, self._gauge.start()

        def work(workspace: Workspace, _: Progress) -> tuple[Survey, Preview]:
            found = following.survey(workspace, folders.describe(workspace, folder, scope, boundary))
            return found, preview(workspace, found.reading, watch)

        self._context.write(work, self._previewed, failed=self._failed)

    def _previewed(self, result: tuple[Survey, Preview]) -> None:
        self._survey, foreseen = result
        self._gauge.stop()
        self.scope.setText(self._survey.tracked.scope)
        self.audience.choose(self._survey.tracked.boundary)
        self.findings.display(foreseen)
        self._offer(True)
        self.findings.records.setFocus()

    def _offer(self, possible: bool) -> None:
        self.ok.setEnabled(possible)
        self.review.setEnabled(possible)

    def _adopt(self) -> None:
        if take_in := self._begin():
            self._context.decide(
                lambda reviewer, progress: take_in(
                    reviewer.workspace, partial(adopt_reading, reviewer, progress=progress)
                ),
                self._added,
                failed=self._failed,
            )

    def _propose(self) -> None:
        if take_in := self._begin():
            self._context.write(lambda workspace, _: take_in(workspace, None), self._added, failed=self._failed)

    def _begin(self) -> Callable[[Workspace, Importer | None], ImportReport] | None:
        """Return the work, with the choices as they stand now."""
        found, chosen, auto_memory = self._survey, self.findings.choices.chosen, self.auto_memory.isChecked()
        if found is None:
            return None
        self._offer(False)
        self._gauge.start()

        def take_in(workspace: Workspace, importer: Importer | None) -> ImportReport:
            report = following.take_in(workspace, replace(found, reading=as_chosen(found.reading, chosen)), importer)
            if auto_memory:
                following.track(workspace, folders.with_auto_memory(found.tracked))
            return report

        return take_in

    def _added(self, report: ImportReport) -> None:
        if self._survey:
            self._then(self._survey.tracked)
        self.accept()
        adopted = counted("Adopted {n} record.", "Adopted {n} records.", report.decided)
        proposed = counted("{n} record waits in the inbox.", "{n} records wait in the inbox.", report.added)
        if report.batch:
            self._context.report(Outcome(decision=report.batch), adopted if report.decided else proposed)
        else:
            self._context.say(tr("The project is tracked, and its files say nothing new."))

    def _failed(self, error: Exception) -> None:
        self._gauge.stop()
        self.refuse(error)
        self._offer(self._survey is not None)
