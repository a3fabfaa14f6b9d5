"""A person says who a packet is for and why, sees exactly what they would read, and then copies or exports it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from muniment.app.actions.packets.issuing import Issued, issue, preview
from muniment.app.actions.workspace import Workspace
from muniment.app.packets.chat import return_request
from muniment.models.errors import BudgetTooSmall, MunimentError
from muniment.models.instants import DAY, HOUR
from muniment.models.packets.packet import DEFAULT_BUDGET, Exclusion, Format, Packet, PacketRequest
from muniment.models.progress import Progress
from muniment.models.vocabulary import Boundary, Tier
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.memory.personal import follow_personal, usual_project
from muniment.ui.memory.project_field import ProjectField
from muniment.ui.page_context import PageContext
from muniment.ui.pages.team.membership import save_trust_root
from muniment.ui.theme import Tone
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import choose_path
from muniment.ui.widgets.fields import Choice, Form, line, number, text_box, titled
from muniment.ui.widgets.layout import GUTTER, column, frame, row, scrolling, split
from muniment.ui.widgets.notices import Banner, BudgetBar
from muniment.ui.widgets.text import Prose, heading
from muniment.ui.words import counted, tr

_LIFETIMES = {HOUR: tr("An hour"), DAY: tr("A day"), 7 * DAY: tr("A week"), 30 * DAY: tr("30 days")}
_FORMATS = {Format.TEXT: tr("Text"), Format.SEED: tr("Seed for a new session")}


class Composer(Page):
    """A preview leaves no receipt. Whatever leaves the window is issued first, and so is on the record."""

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.packet: Packet | None = None
        self._project: str | None = None
        self._needed = 0
        form = Form()
        self.purpose = form.field(tr("Purpose"), line(tr("What they are about to do")))
        self.recipient = form.field(tr("For"), line(tr("An agent's or a person's name"), "chat"))
        self.scope = form.field(tr("Project"), ProjectField(context, usual_project(context)))
        self.budget = form.field(tr("Budget"), number(DEFAULT_BUDGET, 1, 1_000_000, tr(" tokens")))
        self.boundary = form.field(tr("May see up to"), Choice(titled(Boundary), Boundary.INTERNAL))
        self.format = form.field(tr("Format"), Choice(_FORMATS))
        self.lifetime = form.field(tr("Current for"), Choice(_LIFETIMES, DAY))
        self.branch = form.field(tr("Branch"), line(tr("None")))
        self.as_of = form.field(tr("As known on"), line(tr("Now, or a day like 2026-05-03")))
        self.valid_at = form.field(tr("As true on"), line(tr("The same day")))
        self.budget.setSingleStep(100)

        self.refusal, self.bar = Banner(), BudgetBar()
        self.text, self.left_out = text_box(read_only=True, role="code"), Prose()
        self.text.setAccessibleName(tr("Preview"))
        self._enlarge = Button(tr("Use the smallest budget that works"), lambda: self.budget.setValue(self._needed))
        self._enlarge.hide()
        self._commands = [
            Command(tr("Copy"), partial(self._copy, _as_it_is), ("Ctrl+Return",), enabled=self._is_ready),
            Command(tr("Copy for a chat"), partial(self._copy, _for_a_chat), ("Ctrl+Shift+C",), enabled=self._is_ready),
            Command(tr("Export signed…"), self._choose_file, ("Ctrl+S",), enabled=self._is_ready),
            Command(tr("Export the trust root…"), partial(save_trust_root, context)),
        ]
        self._buttons = [Button.of(each, "" if at else "primary") for at, each in enumerate(self._commands[:3])]
        self._omissions = frame(column(heading(tr("Left out, and why")), self.left_out, spacing=6, margins=14), "panel")
        parts = self.refusal, self.bar, self.text, self._omissions, row(*self._buttons, self._enlarge, None)
        right = frame(column(*parts, margins=(GUTTER, 18, GUTTER, 16), grow=self.text))
        left = scrolling(column(form, None, margins=19))
        left.setMinimumWidth(345)
        self.setLayout(column(split(left, right, 380)))
        self.setFocusProxy(self.purpose)
        follow_personal(self.scope, self.boundary)
        for field in (self.purpose, self.recipient, self.scope, self.branch, self.as_of, self.valid_at, self.budget):
            field.textChanged.connect(self.refresh)
        for choice in (self.boundary, self.format, self.lifetime):
            choice.currentIndexChanged.connect(self.refresh)

    def refresh(self) -> None:
        if self.context.scope != self._project:
            self._project = self.context.scope
            self.scope.setText(usual_project(self.context))
        asked = self._asked()
        self.context.read(
            lambda workspace: preview(workspace, PacketRequest.parse(asked)),
            self._show,
            latest=self,
            failed=self._refuse,
            long=True,
        )

    def commands(self) -> Sequence[Command]:
        return self._commands

    def export(self, path: Path) -> None:
        asked = self._asked()

        def write(workspace: Workspace, _: Progress) -> str:
            with path.open("ab") as file:  # Opened first, so that a path that cannot be written leaves no receipt.
                issued = issue(workspace, PacketRequest.parse(asked))
                file.truncate(0)
                file.write(issued.envelope)
            return tr("Exported packet {id} to {path}.").format(id=issued.packet.id, path=path)

        self.context.write(write, self.context.say)

    def _asked(self) -> dict[str, object]:
        return {
            "purpose": self.purpose.text(),
            "recipient": self.recipient.text(),
            "scope": self.scope.text(),
            "budget": self.budget.value(),
            "boundary": self.boundary.value,
            "format": self.format.value,
            "lifetime": self.lifetime.value,
            "branch": self.branch.text(),
            "as_of": self.as_of.text(),
            "valid_at": self.valid_at.text(),
        }

    def _show(self, packet: Packet) -> None:
        must = sum(item.tier is Tier.MUST for item in packet.items)
        held = counted(
            "{n} memory, {must} that must be kept", "{n} memories, {must} that must be kept", len(packet.items)
        )
        self.bar.display(held.format(must=must), packet.tokens, packet.manifest.request.budget)
        self.left_out.setText(
            "\n".join(map(_why, packet.exclusions)) or tr("Nothing. It holds all that this reader may see.")
        )
        self.refusal.display("")
        self._enlarge.hide()
        self._set(packet)

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, MunimentError):
            self.context.fail(error)
            return
        self._needed = error.needed if isinstance(error, BudgetTooSmall) else 0
        self.refusal.display(tr("No packet"), error.cause if self._needed else str(error), Tone.DANGER)
        self._enlarge.setVisible(bool(self._needed))
        self._set(None)

    def _set(self, packet: Packet | None) -> None:
        self.packet = packet
        if (text := packet.text if packet else "") != self.text.toPlainText():
            scrolled = self.text.verticalScrollBar().value()
            self.text.setPlainText(text)
            self.text.verticalScrollBar().setValue(scrolled)
        for each in (self.bar, self._omissions, *self._buttons):
            each.setVisible(packet is not None)

    def _is_ready(self) -> bool:
        return self.packet is not None

    def _copy(self, wording: Callable[[Packet], str]) -> None:
        def copy(issued: Issued) -> None:
            QApplication.clipboard().setText(wording(issued.packet))
            self.context.say(tr("Copied packet {id}.").format(id=issued.packet.id))

        asked = self._asked()
        self.context.write(lambda workspace, _: issue(workspace, PacketRequest.parse(asked)), copy)

    def _choose_file(self) -> None:
        choose_path(self, tr("Export the signed packet"), self.export, save_as="packet.json")


def _why(left_out: Exclusion) -> str:
    """The packet's own words tell its reader what to do. These tell whoever composes it."""
    count = left_out.count or 0
    words = {
        "over_budget": counted("{n} memory does not fit the budget.", "{n} memories do not fit the budget.", count),
        "narrower_scope": counted(
            "{n} memory belongs to a narrower project. Name it under Project.",
            "{n} memories belong to narrower projects. Name one under Project.",
            count,
        ),
    }
    return words.get(left_out.reason, left_out.why)


def _as_it_is(packet: Packet) -> str:
    return packet.text


def _for_a_chat(packet: Packet) -> str:
    return f"{packet.text}\n\n{return_request(packet)}"
