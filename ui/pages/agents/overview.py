"""This page shows each agent's grant and last contact, what it was served, and what became of its proposals."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QTabWidget

from muniment.app.actions.review.grant import set_grant
from muniment.app.actions.serving.activity import Agent, AgentActivity, Served, agent_activity, agents
from muniment.app.actions.workspace import Workspace
from muniment.app.agents.setup.clients import CLIENTS
from muniment.app.agents.setup.connection import is_connected
from muniment.models.record import Record
from muniment.models.vocabulary import PromotionState
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.memory.wording import sentence
from muniment.ui.page_context import PageContext
from muniment.ui.pages.agents.connecting import choose_client
from muniment.ui.pages.agents.granting import ask_grant
from muniment.ui.places import Place
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.describe import said, standing_chip, text_of
from muniment.ui.widgets.dialog import confirm
from muniment.ui.widgets.layout import GUTTER, column, frame, row
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.offered import Offered
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Elided, Prose
from muniment.ui.words import ago, counted, moment, tr


class AgentsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.agents = self._agents_table()
        self.proposals = Table[Record](
            tr("Its proposals"),
            {
                tr("Proposed"): lambda each: moment(each.transaction_time.recorded_at or 0, context.now()),
                tr("What became of it"): lambda each: standing_chip(each).text,
                tr("Memory"): text_of,
            },
            key=lambda each: each.id,
        )
        self.served = Table[Served](
            tr("Served to it"),
            {
                tr("Served"): lambda each: moment(each.issued_at, context.now()),
                tr("Holding"): lambda each: counted("{n} memory", "{n} memories", len(each.items)),
                tr("Packet"): lambda each: each.packet_id,
            },
        )
        self.name, self.grant = Elided(role="title"), Prose(role="muted")
        tabs = QTabWidget()
        for table in (self.proposals, self.served):
            tabs.addTab(table, table.accessibleName())

        self._grant = Command(tr("Change grant…"), self._change_grant, ("G",), enabled=self._has_agent)
        self._revoke = Command(tr("Revoke…"), self._ask_revoke, ("R",), enabled=self._may_revoke)
        self._connect = Command(tr("Connect a client…"), lambda: choose_client(context), ("C",))
        self._add = Command(tr("Add an agent…"), lambda: ask_grant(context, None), ("A",))
        self._offered = Offered([self._grant, self._revoke])
        chosen = row(self.name, self._offered, grow=self.name)
        body = column(row(Button.of(self._connect), Button.of(self._add), None), margins=GUTTER)
        body.addWidget(self.agents)
        body.addLayout(column(chosen, self.grant, tabs, spacing=8, grow=tabs), 1)
        empty = EmptyState(
            tr("No agent yet"),
            tr("Connect a client, and its agent starts each session with what you have decided."),
            Button.of(self._connect, "primary"),
            Button.of(self._add),
        )
        self._content = OrEmpty(frame(body), empty)
        self.setLayout(column(self._content))
        self.setFocusProxy(self.agents)
        self.agents.moved.connect(self._show_chosen)
        self.agents.activated.connect(lambda: self._grant())
        self.proposals.activated.connect(lambda at: context.go(Place.LIBRARY, self.proposals.values[at.row()].id))
        self.served.activated.connect(lambda at: context.go(Place.PACKETS, self.served.values[at.row()].packet_id))

    def refresh(self) -> None:
        self.context.read(_known_agents, self._show, latest=self)

    def commands(self) -> Sequence[Command]:
        return self._connect, self._add, self._grant, self._revoke

    def _agents_table(self) -> Table[Agent]:
        def count(state: PromotionState) -> Callable[[Agent], str]:
            return lambda agent: f"{agent.proposals.get(state, 0):,}"

        return Table(
            tr("Agents"),
            {
                tr("Agent"): lambda agent: agent.name,
                tr("Last contact"): self._last_contact,
                tr("Packets"): lambda agent: f"{agent.packets:,}",
                tr("Waiting"): count(PromotionState.PROPOSED),
                tr("Promoted"): count(PromotionState.CONFIRMED),
                tr("Rejected"): count(PromotionState.REJECTED),
                tr("Sees up to"): lambda agent: tr("Revoked") if agent.grant.revoked else said(agent.grant.boundary),
            },
            key=lambda agent: agent.name,
        )

    def _last_contact(self, agent: Agent) -> str:
        return tr("never") if agent.last_contact is None else ago(agent.last_contact, self.context.now())

    def _has_agent(self) -> bool:
        return self.agents.current is not None

    def _may_revoke(self) -> bool:
        return (agent := self.agents.current) is not None and not agent.grant.revoked

    def _show(self, found: list[Agent]) -> None:
        self._content.set_empty(not found)
        self.agents.display(found)
        self.agents.fit_height(4)

    def _show_chosen(self) -> None:
        if agent := self.agents.current:
            self.name.setText(agent.name)
            self.grant.setText(f"{sentence(agent.grant.summary)}.")
            self._offered.review()
            self.context.read(
                lambda workspace: agent_activity(workspace, agent.name), self._show_activity, latest=self.agents
            )

    def _show_activity(self, found: AgentActivity) -> None:
        self.proposals.display(found.proposals)
        self.served.display(found.packets)

    def _change_grant(self) -> None:
        if agent := self.agents.current:
            ask_grant(self.context, agent.grant)

    def _ask_revoke(self) -> None:
        if not (agent := self.agents.current):
            return
        name = agent.name
        confirm(
            self,
            tr("Revoke {name}?").format(name=name),
            tr("It gets nothing from now on, even in a running session, and its token ends. You can grant it again."),
            tr("Revoke"),
            lambda: self.context.decide(
                lambda reviewer, _: set_grant(reviewer, name, {}, revoke=True),
                lambda _: self.context.say(tr("Revoked {name}.").format(name=name)),
            ),
            danger=True,
        )


def _known_agents(workspace: Workspace) -> list[Agent]:
    """A client that is connected and has never called shows as such, which is how a broken set-up is noticed."""
    return agents(workspace, [name for name, client in CLIENTS.items() if is_connected(client, workspace.home)])
