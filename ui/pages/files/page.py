"""This page reports on one project's instruction files."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox

from muniment.app.actions.tracking.commits import tracked_folders
from muniment.app.actions.tracking.folders import Tracked, untrack
from muniment.app.actions.tracking.report import report
from muniment.models.files.tracking import FileCost, FilesReport
from muniment.ui.commands import Command, Group
from muniment.ui.feature import Page
from muniment.ui.markdown import MemoryText
from muniment.ui.page_context import PageContext
from muniment.ui.pages.files.adding import choose_project
from muniment.ui.pages.files.first_run import offer_setup
from muniment.ui.pages.files.slimming import ask_to_slim, put_back
from muniment.ui.pages.files.wording import cost_sentence, findings_sentence
from muniment.ui.pages.importing.conflicts import ConflictsDialog
from muniment.ui.places import Place
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import confirm
from muniment.ui.widgets.layout import GUTTER, column, frame, row
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose
from muniment.ui.words import scope_name, tr


class _Finding(NamedTuple):
    what: str
    where: str
    says: MemoryText
    detail: str
    open: Callable[[], object]


class FilesPage(Page):
    hints = (tr("Enter open"), tr("Y patch"), tr("S slim"))

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._folders: list[Tracked] = []
        self._sought = ""
        self.project = QComboBox()
        self.project.setAccessibleName(tr("Tracked folder"))
        self.summary, self._detail = Prose(role="passage"), Prose(role="muted")
        self.files = Table[FileCost](
            tr("Instruction files"),
            {tr("File"): lambda each: each.path, tr("Tokens"): lambda each: f"{each.tokens:,}", tr("Loaded"): _loaded},
            key=lambda each: each.path,
        )
        self.findings = Table[_Finding](
            tr("Findings"),
            {
                tr("Finding"): lambda each: each.what,
                tr("Where"): lambda each: each.where,
                tr("Says"): lambda each: each.says,
            },
            key=lambda each: each[:2],
        )
        self._slim = self._on_folder(tr("Slim…"), partial(ask_to_slim, context), "S")
        self._put_back = self._on_folder(tr("Undo the slimming"), partial(put_back, context), "Shift+S")
        self._untrack = self._on_folder(tr("Stop tracking…"), self._ask_to_untrack, "Shift+X")
        self._buttons = {each: Button.of(each) for each in (self._slim, self._put_back, self._untrack)}
        self._lay_out()
        self.project.activated.connect(self._load)
        self.findings.moved.connect(
            lambda: self._detail.setText(each.detail if (each := self.findings.current) else "")
        )
        self.findings.activated.connect(lambda: (each := self.findings.current) and each.open())

    def refresh(self) -> None:
        self.context.read(tracked_folders, self._show_folders, latest=self)

    def reveal(self, subject: str) -> None:
        self._sought = subject
        self.refresh()

    def commands(self) -> Sequence[Command]:
        return list(self._buttons)

    def _lay_out(self) -> None:
        add = partial(choose_project, self.context)
        top = row(self.project, Button(tr("Add a project…"), add), None, *self._buttons.values())
        self.project.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.project.setMinimumContentsLength(24)
        self._found = frame(column(self.findings, self._detail, spacing=8, grow=self.findings))
        listed = column(top, self.summary, self.files, self._found, margins=GUTTER, grow=self._found)
        listed.addStretch()
        about = tr(
            "Muniment follows your AGENTS.md and its like. Edits become proposals, and decisions become patches."
        )
        find = Button(tr("Find my projects…"), partial(offer_setup, self.context))
        empty = EmptyState(tr("No project is tracked"), about, Button(tr("Add a project…"), add, "primary"), find)
        self._content = OrEmpty(frame(listed), empty)
        self.setLayout(column(self._content))
        self.setFocusProxy(self.project)
        for shown_with_a_report in (self.files, self._found, self._buttons[self._slim], self._buttons[self._put_back]):
            shown_with_a_report.hide()

    @property
    def _current(self) -> Tracked | None:
        return self._folders[self.project.currentIndex()] if self._folders else None

    def _on_folder(self, title: str, run: Callable[[Tracked], object], key: str) -> Command:
        def on_current() -> None:
            if self._current:
                run(self._current)

        return Command(title, on_current, (key,), enabled=lambda: bool(self._folders), group=Group.OTHER)

    def _show_folders(self, folders: list[Tracked]) -> None:
        wanted = self._sought or (self._current.folder if self._current else "")
        self._sought, self._folders = "", folders
        self._content.set_empty(not folders)
        self.project.clear()
        for each in folders:
            place = tr("auto-memory") if each.auto_memory else "/".join(each.root.parts[-2:])
            self.project.addItem(f"{scope_name(each.scope)} · {place}")
        if folders:
            ranks = [
                (each.folder == wanted, each.scope == self.context.scope, not each.auto_memory) for each in folders
            ]
            self.project.setCurrentIndex(ranks.index(max(ranks)))
            self._load()

    def _load(self) -> None:
        if tracked := self._current:
            self.summary.setText(self.summary.text() or tr("Reading the files…"))
            self.context.read(partial(report, tracked=tracked), self._show, latest=self.files, long=True)

    def _show(self, found: FilesReport) -> None:
        self.summary.setText(f"{cost_sentence(found)} {findings_sentence(found)}")
        findings = self._findings(found)
        self.files.setVisible(bool(found.files))
        self.files.display(found.files)
        self.files.fit_height(5 if findings else 12)
        self.findings.display(findings)
        self._found.setVisible(bool(findings))
        self.setFocusProxy(self.findings if findings else self.project)
        if self.project.hasFocus():
            self.setFocus()
        self._buttons[self._slim].setVisible(bool(found.movable))
        self._buttons[self._put_back].setVisible(found.slimmed)

    def _findings(self, found: FilesReport) -> list[_Finding]:
        def in_library(memory_id: str | None) -> Callable[[], object]:
            return partial(self.context.go, Place.LIBRARY, memory_id or "")

        stale = [
            _Finding(tr("Stale"), each.label, MemoryText(each.says), each.why, in_library(each.id))
            for each in found.stale
        ]
        contradictions = [
            _Finding(
                tr("May contradict"),
                f"{each.one.source}, {each.other.source}",
                MemoryText(each.one.content, each.one.source),
                f"{each.reason}\n{each.other.source}: {each.other.content}",
                partial(ConflictsDialog, self.context, found.contradictions[at:] + found.contradictions[:at]),
            )
            for at, each in enumerate(found.contradictions)
        ]
        repeats = [
            _Finding(
                tr("Repeated"),
                where,
                MemoryText(each.says),
                tr("It is said at {places}.").format(places=where),
                in_library(each.id),
            )
            for each in found.repetitions
            for where in [", ".join(place.label for place in each.places)]
        ]
        return [*stale, *contradictions, *repeats]

    def _ask_to_untrack(self, tracked: Tracked) -> None:
        about = tr("Edits to the files in {folder} will go unnoticed. Its memories and its files stay as they are.")
        stop = partial(self.context.write, lambda workspace, _: untrack(workspace, tracked.root))
        confirm(self, tr("Stop tracking"), about.format(folder=tracked.folder), tr("Stop tracking"), stop)


def _loaded(file: FileCost) -> str:
    if file.loaded_by:
        return tr("At every start of {clients}").format(clients=", ".join(file.loaded_by))
    return (
        tr("By the clients that read it")
        if file.applies == "always"
        else tr("When it applies {when}").format(when=file.applies)
    )
