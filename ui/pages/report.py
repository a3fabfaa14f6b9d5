"""This page answers an auditor: what was this agent served, who approved it, and what has become of it since?"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox

from muniment.app.actions.team.report import agents_served, by_memory, report
from muniment.app.actions.team.report_files import save_report
from muniment.models.errors import BadInput
from muniment.models.team.report import Inquiry, ServedMemory, Serving
from muniment.ui.commands import Command
from muniment.ui.feature import Feature, Mount, Page
from muniment.ui.markdown import MemoryText
from muniment.ui.page_context import PageContext
from muniment.ui.pages.history.when import When
from muniment.ui.places import Place
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.dialog import choose_path
from muniment.ui.widgets.layout import GUTTER, column, row
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.offered import Offered
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose, label
from muniment.ui.words import counted, moment, tr


class ReportPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._servings: Sequence[Serving] = ()
        self._save = Command(
            tr("Save as CSV or JSON…"), self._ask_to_save, ("S",), enabled=lambda: bool(self._servings)
        )
        self._offered = Offered([self._save])
        self.agent = QComboBox(minimumContentsLength=12)
        self.agent.setAccessibleName(tr("Agent"))
        self.start, self.end = When(tr("From"), tr("the beginning")), When(tr("To"), tr("now"))
        self.summary, self.details = Prose(role="strong"), Prose(role="muted")
        self.memories: Table[ServedMemory] = Table(
            tr("What it was served"),
            {
                tr("Now"): lambda each: said(each.item.since.standing) if each.item.since else tr("Stands"),
                tr("Approved by"): lambda each: ", ".join(one.by for one in each.item.approvals),
                tr("Times"): lambda each: f"{len(each.packets):,}",
                tr("Memory"): lambda each: MemoryText(each.item.words),
            },
            key=lambda each: each.item.id,
            whole=True,
        )
        nothing = EmptyState(
            tr("Nothing was served"), tr("Whatever an agent is given is listed here, with who approved it.")
        )
        self._listed = OrEmpty(self.memories, nothing)
        period = label(tr("from"), "muted"), self.start, label(tr("to"), "muted"), self.end
        question = row(label(tr("Served to"), "muted"), self.agent, *period, None)
        parts = question, row(self.summary, self._offered, grow=self.summary), self._listed, self.details
        self.setLayout(column(*parts, margins=GUTTER, grow=self._listed))
        self.setFocusProxy(self.agent)
        for changed in (self.agent.activated, self.start.chosen, self.end.chosen):
            changed.connect(self._ask)
        self.memories.moved.connect(self._show_chosen)
        self.memories.activated.connect(self._open_chosen)

    def refresh(self) -> None:
        self.context.read(agents_served, self._offer_agents, latest=self.agent)

    def commands(self) -> Sequence[Command]:
        return [self._save]

    def _offer_agents(self, names: Sequence[str]) -> None:
        chosen = self.agent.currentText()
        self.agent.clear()
        self.agent.addItems(list(names))
        self.agent.setCurrentText(chosen)
        self._ask()

    def _ask(self) -> None:
        typed = {"agent": self.agent.currentText(), "start": self.start.typed or None, "end": self.end.typed or None}
        try:
            inquiry = Inquiry.parse(typed)
        except BadInput as error:
            self._display([])
            self.summary.setText(error.cause if typed["agent"] else "")
        else:
            self.context.read(lambda workspace: report(workspace, inquiry), self._display, latest=self, long=True)

    def _display(self, servings: Sequence[Serving]) -> None:
        self._servings, memories = servings, by_memory(servings)
        ended = sum(each.item.since is not None for each in memories)
        figures = (
            counted("Served {n} time", "Served {n} times", len(servings)),
            counted("{n} memory", "{n} memories", len(memories)),
            counted("{n} no longer stands", "{n} no longer stand", ended) if ended else tr("all still stand"),
        )
        self.summary.setText(" · ".join(figures) if memories else "")
        self.memories.display(memories)
        self._listed.set_empty(not memories)
        self._offered.review()

    def _show_chosen(self) -> None:
        self.details.setText("\n".join(self._history(chosen)) if (chosen := self.memories.current) else "")

    def _history(self, served: ServedMemory) -> list[str]:
        now, fate = self.context.now(), served.item.since
        lines = [
            tr("Approved by {who}, {when}.").format(who=each.by, when=moment(each.at, now))
            for each in served.item.approvals
        ]
        times = {"first": moment(served.first, now), "last": moment(served.last, now), "packet": served.packets[-1]}
        lines = [" ".join(lines), tr("First served {first}. Last served {last}, in {packet}.").format(**times)]
        if fate:
            by = tr(" by {who}").format(who=fate.by) if fate.by else ""
            when = "" if fate.at is None else f", {moment(fate.at, now)}"
            lines.append(f"{said(fate.standing)}{by}{when}. {fate.reason}")
        return lines

    def _open_chosen(self) -> None:
        if chosen := self.memories.current:
            self.context.go(Place.LIBRARY, chosen.item.id)

    def _ask_to_save(self) -> None:
        servings = self._servings

        def save(path: Path) -> None:
            done = tr("Saved {path}. It is not encrypted.").format(path=path)
            self.context.write(lambda *_: save_report(servings, path), lambda _: self.context.say(done))

        choose_path(self, tr("Save the report, as .csv or .json"), save, save_as="report.csv")


FEATURE = Feature(
    pages=[Mount(Place.PACKETS, ReportPage, tr("Report"), order=2, reveals=lambda subject: subject == "report")],
    commands=lambda context: [
        Command(tr("Report what an agent was served"), partial(context.go, Place.PACKETS, "report"))
    ],
)
