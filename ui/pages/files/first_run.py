"""After the first run, these dialogs find clients and projects, set them up, and show what an agent gets next."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from muniment.app.actions.tracking.folders import Tracked
from muniment.app.actions.tracking.next_start import NextStart, next_start
from muniment.app.actions.workspace import Workspace
from muniment.app.agents.setup.clients import Client
from muniment.app.agents.setup.connection import Plan, carry_out, plan_connect
from muniment.app.agents.setup.discovery import FoundProject, installed_clients, recent_projects
from muniment.app.agents.setup.launch import Launch
from muniment.app.agents.setup.probe import probe
from muniment.models.errors import MunimentError
from muniment.models.progress import Progress
from muniment.ui.page_context import PageContext
from muniment.ui.pages.files.adding import ProjectDialog
from muniment.ui.places import Place
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog, choose_path, inform
from muniment.ui.widgets.fields import text_box
from muniment.ui.widgets.layout import row
from muniment.ui.widgets.patch_view import patch_view
from muniment.ui.widgets.text import Prose, heading
from muniment.ui.widgets.tick_table import TickTable
from muniment.ui.words import counted, tr


def offer_setup(context: PageContext) -> None:
    if context.is_sample:
        inform(context.window, tr("Not in the sample"), tr("This sample is thrown away. Set up your own workspace."))
        return
    about = tr(
        "Muniment can look for the coding agents on this computer, and for the repositories that they have worked in. "
        "It looks only at their settings and at the names of files, and then reads only what you tick."
    )
    dialog = Dialog(context.window, tr("Bring in what your agents already know"), tr("Look for them"), about)
    dialog.cancel.setText(tr("Not now"))

    def found(both: tuple[list[Client], list[FoundProject]]) -> None:
        dialog.accept()
        FoundDialog(context, *both)

    def look(workspace: Workspace) -> tuple[list[Client], list[FoundProject]]:
        return installed_clients(workspace.home), recent_projects()

    dialog.ask(lambda: context.read(look, found, failed=dialog.refuse, long=True))


class FoundDialog(Dialog):
    """No project starts ticked, because ticking one is the consent to read its files."""

    def __init__(self, context: PageContext, clients: Sequence[Client], projects: Sequence[FoundProject]) -> None:
        super().__init__(context.window, tr("Tick what Muniment should look after"), tr("Continue"))
        self.projects = TickTable[FoundProject](
            tr("Projects"),
            {
                tr("Project"): lambda each: each.folder.name,
                tr("Folder"): lambda each: each.folder.parent,
                tr("Files"): _files,
            },
            key=lambda each: each.folder,
        )
        self.clients = TickTable[Client](
            tr("Clients"), {tr("Client"): lambda each: each.title, tr("Will be served"): lambda each: tr(each.served)}
        )
        self.projects.display(projects)
        self.projects.tick(projects, False)
        self.clients.display(clients)
        self.clients.fit_height(5)
        another = Button(
            tr("Choose another folder…"), partial(choose_path, self, tr("Add a project"), self.add, folder=True)
        )
        none = Prose(tr("No client was found. Connect one later, from the File menu."), "muted")
        self.body.addLayout(row(heading(tr("Projects to read")), None, another))
        self._none_found = Prose(tr("No project was found. Choose the folder of a repository."), "muted")
        self.body.addWidget(self._none_found)
        self._none_found.setVisible(not projects)
        self.body.addWidget(self.projects, 1)
        self.body.addWidget(heading(tr("Clients to connect")))
        self.body.addWidget(self.clients if clients else none)
        self.resize(860, 560)
        self.accepted.connect(
            lambda: _Setup(context, [each.folder for each in self.projects.ticked], self.clients.ticked)
        )
        self.ask()
        (self.projects if projects else another).setFocus()

    def add(self, folder: Path) -> None:
        added = FoundProject(folder, None)
        self._none_found.hide()
        self.projects.display([added, *(each for each in self.projects.values if each.folder != folder)])
        self.projects.tick([added], True)
        self.ok.setFocus()


class _Setup(QObject):
    """It shows one dialog after another. Cancelling one skips only that step."""

    def __init__(self, context: PageContext, folders: Sequence[Path], clients: Sequence[Client]) -> None:
        super().__init__(context)
        self._context, self._waiting, self._clients = context, list(folders), clients
        self._added: list[Tracked] = []
        self._connected: Sequence[Client] = ()
        self._notes: list[str] = []
        self._next_project()

    def _next_project(self) -> None:
        if self._waiting:
            dialog = ProjectDialog(self._context, self._waiting.pop(0), self._added.append)
            dialog.cancel.setText(tr("Skip"))
            dialog.finished.connect(self._next_project)
        else:
            self._context.read(self._plans, self._ask_to_connect)

    def _plans(self, workspace: Workspace) -> tuple[list[Plan], list[str]]:
        """A client whose settings cannot be edited is named at the end, and holds up no other."""
        plans, faults = [], []
        for client in self._clients:
            try:
                plans.append(plan_connect(client, workspace.home))
            except (MunimentError, OSError) as error:
                faults.append(f"{client.title}: {error}")
        return plans, faults

    def _ask_to_connect(self, planned: tuple[list[Plan], list[str]]) -> None:
        plans, self._notes = planned
        self._connected = [plan.client for plan in plans if not plan.changed]
        if not (plans := [plan for plan in plans if plan.changed]):
            self._conclude()
            return
        names = ", ".join(plan.client.title for plan in plans)
        about = tr("These lines will be added to their settings, and no others will change.")
        dialog = Dialog(self._context.window, tr("Connect {names}").format(names=names), tr("Connect"), about)
        dialog.body.addWidget(patch_view("\n\n".join(plan.diff for plan in plans)), 1)
        dialog.cancel.setText(tr("Skip"))
        dialog.resize(860, 560)

        def connect(workspace: Workspace, progress: Progress) -> str | None:
            progress(tr("Trying the server"), 0, 1)
            warning = probe(Launch(workspace.home, plans[0].client.name))
            for plan in plans:
                carry_out(plan_connect(plan.client, workspace.home))
            return warning

        def connected(warning: str | None) -> None:
            self._connected = [*self._connected, *(plan.client for plan in plans)]
            self._notes += [
                *filter(None, [warning]),
                *(f"{plan.client.title}: {plan.client.next_step}" for plan in plans),
            ]
            dialog.accept()

        dialog.finished.connect(self._conclude)
        dialog.ask(lambda: self._context.write(connect, connected, failed=dialog.refuse))
        dialog.ok.setFocus()

    def _conclude(self) -> None:
        if not self._added:
            if self._notes:
                inform(self._context.window, tr("Next steps"), "\n".join(self._notes))
            return
        tracked, client = self._added[0], max(self._connected, key=lambda each: each.has_hooks, default=None)
        name, has_hooks = (client.name, client.has_hooks) if client else ("agent", True)
        self._context.write(
            lambda workspace, _: next_start(workspace, tracked.scope, name, has_hooks=has_hooks),
            partial(self._show_next_start, tracked, client),
        )

    def _show_next_start(self, tracked: Tracked, client: Client | None, start: NextStart) -> None:
        self._context.go(Place.FILES, tracked.folder)
        who = client.title if client else tr("your agent")
        title = tr("What {who} gets next in {project}").format(who=who, project=tracked.scope or tracked.root.name)
        dialog = Dialog(self._context.window, title, tr("See the report"), _explained(start, client))
        packet = text_box(start.text, read_only=True, role="code")
        packet.setAccessibleName(tr("The next packet"))
        dialog.body.addWidget(packet, 1)
        dialog.body.addWidget(Prose("\n".join(self._notes), "muted"))
        dialog.cancel.hide()
        dialog.resize(860, 620)
        dialog.ask()
        dialog.ok.setFocus()


def _explained(start: NextStart, client: Client | None) -> str:
    """Say why the packet holds what it does, above all when that is little."""
    counts = (
        ("This packet holds {n} memory.", "This packet holds {n} memories.", start.served),
        (
            "It loads {n} by itself, so that is not repeated.",
            "It loads {n} by itself, so those are not repeated.",
            start.loaded,
        ),
        (
            "{n} more comes when it applies.",
            "{n} more come with the prompt, file or command that they bear on.",
            start.later,
        ),
        ("{n} waits for your review.", "{n} wait for your review, and are not served.", start.waiting),
    )
    sentences = [counted(*each) for each in counts if each[2]] or [tr("Nothing is in force here yet.")]
    if not start.served and (start.loaded or start.later):
        sentences.insert(0, tr("Nothing needs adding when a session starts."))
    if client is None:
        sentences.append(tr("No client is connected yet."))
    elif not client.has_hooks:
        sentences.append(tr("This client has no hooks, so it gets a packet only when it asks."))
    return " ".join(sentences)


def _files(project: FoundProject) -> str:
    return "" if project.files is None else ", ".join(project.files) or tr("No instruction file yet")
