"""This page answers "what will it get?" for a project and a client, and offers to tidy a crowded start."""

import os
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QTabBar

from muniment.app.actions.review.tidy import tidy
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.serving.outlook import Outlook, Route, Routed, outlook
from muniment.app.actions.serving.tidying import Tidying, foreseen_tidying
from muniment.app.agents.setup.clients import CLIENTS
from muniment.models.errors import Refused
from muniment.models.vocabulary import Guard
from muniment.ui.commands import Command, Group
from muniment.ui.feature import Page
from muniment.ui.memory.delivery import occasion
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.theme import Tone
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.describe import text_of
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import Choice, text_box
from muniment.ui.widgets.layout import GUTTER, column, row
from muniment.ui.widgets.notices import Banner
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose, label
from muniment.ui.words import counted, tr

_ROUTES = {
    Route.START: tr("At the start"),
    Route.OWN_FILES: tr("From its own files"),
    Route.CONDITION: tr("For a file, command or topic"),
    Route.RELEVANCE: tr("When relevant"),
}


class OutlookPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._outlook: Outlook | None = None
        self.project = Choice[str]({})
        self.project.setAccessibleName(tr("Project"))
        self.client = Choice({client: client.title for client in CLIENTS.values()})
        self.client.setAccessibleName(tr("Client"))
        self._tidy = Command(tr("Tidy…"), self._read_tidying, ("T",), enabled=self._is_crowded)
        self._tidy_button = Button.of(self._tidy, "primary")
        self.quality, self.banner = Prose(role="muted"), Banner()
        self.routes = QTabBar(expanding=False, drawBase=False)
        for title in _ROUTES.values():
            self.routes.addTab(title)
        self.packet = text_box(read_only=True, role="code")
        self.packet.setAccessibleName(tr("The next start packet"))
        self.memories = Table[Routed](
            tr("Memories"),
            {
                tr("Comes"): _comes,
                tr("Served"): lambda each: each.served or "",
                tr("Memory"): lambda each: text_of(each.record),
            },
            key=lambda each: each.record.id,
        )
        self._shown = QStackedWidget()
        for each in (self.packet, self.memories):
            self._shown.addWidget(each)
        choices = row(
            label(tr("In"), "muted"), self.project, label(tr("with"), "muted"), self.client, None, self._tidy_button
        )
        parts = choices, self.quality, self.banner, self.routes, self._shown
        self.setLayout(column(*parts, margins=GUTTER, grow=self._shown))
        self.setFocusProxy(self.project)
        self.project.activated.connect(self._read)
        self.client.currentIndexChanged.connect(self._read)
        self.routes.currentChanged.connect(self._show_route)
        self.memories.activated.connect(self._open)

    def refresh(self) -> None:
        scopes = dict.fromkeys([*filter(None, self.context.queues.projects), ""])
        chosen = (
            self.context.scope if self.context.scope in scopes else self.project.value if self.project.count() else None
        )
        self.project.offer({scope: scope or tr("No project") for scope in scopes}, chosen)
        self._read()

    def commands(self) -> Sequence[Command]:
        turn = Command(tr("Next list"), self._turn, ("S",), group=Group.VIEW)
        return self._tidy, turn

    def _read(self) -> None:
        client = self.client.value
        work = partial(
            outlook, project=self.project.value, client=client.name, environment=os.environ, has_hooks=client.has_hooks
        )
        self.context.read(work, self._show, latest=self, long=True, failed=self._show_failure)

    def _show(self, found: Outlook) -> None:
        self._outlook = found
        for place, (route, title) in enumerate(_ROUTES.items()):
            self.routes.setTabText(place, f"{title}  {found.counts[route]:,}")
        said = tr(
            "Of {in_force:,} in force here, {served:,} have been served and {never_served:,} never. Agents reported "
            "using {reported_used:,}, and asked for {asked_for:,} after a packet left them out."
        )
        self.quality.setText(said.format(**dict(found.quality)))
        self.packet.setPlainText(found.text)
        self.banner.display(*self._warning(found), Tone.WARNING)
        self._tidy_button.setVisible(self._is_crowded())
        self._show_route()

    def _show_failure(self, error: Exception) -> None:
        """An agent whose grant is revoked, or lies elsewhere, gets nothing here."""
        if not isinstance(error, Refused):
            self.context.fail(error)
            return
        self._outlook = None
        self.banner.display(tr("It gets nothing"), error.cause, Tone.WARNING)
        self.packet.clear()
        self._show_route()

    def _warning(self, found: Outlook) -> tuple[str, str]:
        if found.without_condition:
            said = counted(
                "{n} rule for some files is served everywhere.",
                "{n} rules for some files are served everywhere.",
                found.without_condition,
            )
            return tr("Imported by an earlier release"), f"{said} {tr('Tidying gives each its condition.')}"
        if found.beyond_share:
            said = counted(
                "{n} must-keep memory is beyond half a packet.",
                "{n} must-keep memories are beyond half a packet.",
                found.beyond_share,
            )
            title = tr("Crowded") if found.complete else tr("Incomplete")
            return (
                title,
                f"{said} {tr('Tidying keeps the weightiest, and serves the rest when there is room or need.')}",
            )
        if not self.client.value.has_hooks:
            said = tr("It gets a packet only when it asks, and a rule for some files only if it names them.")
            return tr("No hooks"), said
        return "", ""

    def _show_route(self) -> None:
        route = list(_ROUTES)[self.routes.currentIndex()]
        self.memories.display([each for each in self._outlook.memories if each.route is route] if self._outlook else [])
        self._shown.setCurrentWidget(self.packet if route is Route.START else self.memories)

    def _turn(self) -> None:
        self.routes.setCurrentIndex((self.routes.currentIndex() + 1) % self.routes.count())
        (self.memories if self.routes.currentIndex() else self.packet).setFocus()

    def _open(self) -> None:
        if chosen := self.memories.current:
            self.context.go(Place.LIBRARY, chosen.record.id)

    def _is_crowded(self) -> bool:
        return self._outlook is not None and bool(self._outlook.without_condition or self._outlook.beyond_share)

    def _read_tidying(self) -> None:
        scope = self.project.value
        self.context.read(partial(foreseen_tidying, scope=scope), partial(self._ask_to_tidy, scope), long=True)

    def _ask_to_tidy(self, scope: str, changes: list[Tidying]) -> None:
        dialog = Dialog(self, tr("Tidy"), tr("Tidy"), tr("Every memory stays in force, and you can undo this."))
        columns = {tr("Change"): lambda each: each.label, tr("Memory"): lambda each: text_of(each.record)}
        listed = Table[Tidying](tr("Changes"), columns)
        listed.display(changes)
        dialog.body.addWidget(listed, 1)
        dialog.resize(820, 520)

        def done(outcome: Outcome) -> None:
            dialog.accept()
            self.context.report(outcome, counted("Tidied {n} memory.", "Tidied {n} memories.", len(outcome.changed)))

        dialog.ask(
            lambda: self.context.decide(lambda by, progress: tidy(by, scope, progress), done, failed=dialog.refuse)
        )
        dialog.ok.setFocus()


def _comes(routed: Routed) -> str:
    record = routed.record
    if routed.route is Route.OWN_FILES:
        return record.provenance.source
    if routed.route is not Route.CONDITION:
        return tr("When a prompt, file or command bears on it")
    said = {
        Guard.REMIND: tr("When they {act}"),
        Guard.ASK: tr("Asks when they {act}"),
        Guard.BLOCK: tr("Blocks when they {act}"),
    }
    return said[record.guard].format(act=occasion(record.applies_when))
