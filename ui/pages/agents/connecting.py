"""This page connects and disconnects clients. It shows each change as a diff first."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from muniment.app.actions.workspace import Workspace
from muniment.app.agents.setup.clients import CLIENTS, Client
from muniment.app.agents.setup.connection import (
    Plan,
    carry_out,
    connected_to,
    lacks_hooks,
    plan_connect,
    plan_disconnect,
)
from muniment.app.agents.setup.launch import Launch
from muniment.app.agents.setup.probe import probe
from muniment.app.keys.home import Home
from muniment.models.progress import Progress
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog, inform
from muniment.ui.widgets.fields import Choice, text_box
from muniment.ui.widgets.layout import GUTTER, column, row
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose
from muniment.ui.words import tr

Planner = Callable[[Client, Home], Plan]


class _Row(NamedTuple):
    client: Client
    serves: Home | None
    lacks_hooks: bool


class ClientsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.clients = Table[_Row](
            tr("Clients"),
            {
                tr("Client"): lambda each: each.client.title,
                tr("State"): self._state,
                tr("Is served a packet"): lambda each: tr(each.client.served),
            },
            key=lambda each: each.client.name,
        )
        self._connect = Command(tr("Connect…"), partial(self._change, plan_connect), ("C",))
        self._disconnect = Command(tr("Disconnect…"), partial(self._change, plan_disconnect), ("D",))
        about = Prose(
            tr("Muniment adds only its own entries to a client's files, and shows them to you first."), "muted"
        )
        buttons = row(Button.of(self._connect, "primary"), Button.of(self._disconnect), None)
        self.setLayout(column(buttons, about, self.clients, margins=GUTTER, grow=self.clients))
        self.setFocusProxy(self.clients)
        self.clients.activated.connect(lambda: self._connect())

    def refresh(self) -> None:
        self.context.read(
            lambda workspace: [
                _Row(each, connected_to(each, workspace.home), lacks_hooks(each, workspace.home))
                for each in CLIENTS.values()
            ],
            self.clients.display,
            latest=self,
        )

    def commands(self) -> Sequence[Command]:
        return self._connect, self._disconnect

    def _state(self, listed: _Row) -> str:
        if listed.serves is None:
            return tr("Not connected")
        if listed.serves == self.context.workspace.home:
            return tr("Connect again to add the newer hooks") if listed.lacks_hooks else tr("Connected")
        return tr("Connected to another workspace: {path}").format(path=listed.serves.path)

    def _change(self, planner: Planner) -> None:
        if chosen := self.clients.current:
            review_change(self.context, chosen.client, planner)


def choose_client(context: PageContext) -> None:
    dialog = Dialog(context.window, tr("Connect a client"), tr("Show the change"))
    choice = dialog.field(tr("Client"), Choice({client: client.title for client in CLIENTS.values()}))
    dialog.accepted.connect(lambda: review_change(context, choice.value, plan_connect))
    dialog.ask()


def review_change(context: PageContext, client: Client, planner: Planner) -> None:
    if context.is_sample:
        why = tr("This sample is thrown away when you quit. Connect clients from your own workspace.")
        inform(context.window, tr("Not in the sample"), why)
        return
    context.read(lambda workspace: planner(client, workspace.home), partial(_ask, context, planner))


def _ask(context: PageContext, planner: Planner, plan: Plan) -> None:
    client = plan.client
    if not plan.changed:
        state = tr("{name} is connected already.") if plan.connects else tr("{name} is not connected.")
        context.say(state.format(name=client.title))
        return
    verb = tr("Connect") if plan.connects else tr("Disconnect")
    dialog = Dialog(context.window, f"{verb} {client.title}", verb, tr("These lines will change, and no others."))
    diff = text_box(plan.diff, read_only=True, role="code")
    diff.setAccessibleName(tr("The change"))
    dialog.body.addWidget(diff, 1)
    dialog.resize(760, 520)

    def change(workspace: Workspace, progress: Progress) -> str | None:
        progress(tr("Trying the server") if plan.connects else verb, 0, 1)
        warning = probe(Launch(workspace.home, client.name)) if plan.connects else None
        progress(verb, 1, 1)
        carry_out(planner(client, workspace.home))
        return warning

    def changed(warning: str | None) -> None:
        dialog.accept()
        state = (tr("{name} is connected") if plan.connects else tr("{name} is disconnected")).format(name=client.title)
        context.say(f"{state}.")
        if notes := [*filter(None, [warning]), *plan.notes]:
            title = tr("{name} is connected, with a warning").format(name=client.title) if warning else state
            inform(context.window, title, "\n\n".join(notes))

    dialog.ask(lambda: context.write(change, changed, failed=dialog.refuse))
    dialog.ok.setFocus()
