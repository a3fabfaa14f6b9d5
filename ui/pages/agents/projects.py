"""This page lists the project that each repository's agents work in."""

from collections.abc import Sequence

from muniment.app.actions.review.project import rename_project
from muniment.app.actions.serving.projects import Project, projects
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import line
from muniment.ui.widgets.layout import GUTTER, column, frame, row
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose
from muniment.ui.words import tr


class ProjectsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        columns = {tr("Project"): lambda each: each.scope, tr("Repository"): lambda each: each.folder}
        self.projects = Table[Project](tr("Projects"), columns, key=lambda each: each.folder)
        self._rename = Command(tr("Rename…"), self._ask_name, ("R",))
        why = Prose(tr("An agent that starts in one of these repositories reads and proposes in its project."), "muted")
        listed = column(row(why, Button.of(self._rename), grow=why), self.projects, margins=GUTTER, grow=self.projects)
        about = tr("When an agent first works in a repository, it is listed here with the project that it belongs to.")
        self._content = OrEmpty(frame(listed), EmptyState(tr("No repository yet"), about))
        self.setLayout(column(self._content))
        self.setFocusProxy(self.projects)

    def refresh(self) -> None:
        self.context.read(projects, self._show, latest=self)

    def commands(self) -> Sequence[Command]:
        return (self._rename,)

    def _show(self, found: list[Project]) -> None:
        self._content.set_empty(not found)
        self.projects.display(found)

    def _ask_name(self) -> None:
        if not (project := self.projects.current):
            return
        old = project.scope
        about = tr("Its memories and proposals move with it. Another project's name joins the two.")
        dialog = Dialog(self, tr("Rename {name}").format(name=old), tr("Rename"), about)
        name = dialog.field(tr("Name"), line(text=old))
        name.selectAll()

        def renamed(_: object) -> None:
            dialog.accept()
            self.context.say(tr("Renamed {name}.").format(name=old))

        def submit() -> None:
            new = name.text()
            self.context.decide(
                lambda reviewer, progress: rename_project(reviewer, old, new, progress),
                renamed,
                failed=dialog.refuse,
            )

        dialog.ask(submit)
