"""This module verifies a packet that was dropped on the window. It needs no workspace."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QWidget

from muniment.app.actions.packets import handover
from muniment.app.actions.user_files import read_limited
from muniment.app.actions.workspace import Workspace, World
from muniment.app.keys.home import Home
from muniment.app.packets.envelope import MAX_ENVELOPE_BYTES
from muniment.models.errors import MunimentError
from muniment.models.instants import Instant
from muniment.models.packets.handover import Approved, Handover
from muniment.ui.markdown import MemoryText
from muniment.ui.page_context import PageContext
from muniment.ui.runner import Runner, Task
from muniment.ui.theme import Tone
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.card import Facts
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.dialog import Dialog, choose_path, confirm, show_failure
from muniment.ui.widgets.notices import Banner
from muniment.ui.widgets.table import Table
from muniment.ui.words import ago, moment, tr

_ANSWERS = {True: tr("Yes"), False: tr("No"), None: tr("Unknown")}


@dataclass(frozen=True)
class Verification:
    """This asks for a key or a trust root when it finds that it needs one, and then tries again."""

    window: QWidget
    runner: Runner
    home: Home
    workspace: Workspace | None
    packet: Path
    root: Path | None = None
    identity: Path | None = None

    def start(self) -> None:
        self.runner.start(Task(lambda _: self._inspect(), self._show, self._failed))

    def _inspect(self) -> Handover:
        read = partial(read_limited, limit=MAX_ENVELOPE_BYTES)
        if self.root:
            handover.pin(self.home, handover.read_trust_root(read(self.root)))
        identity = read(self.identity) if self.identity else None
        return handover.inspect(read(self.packet), self.home, identity=identity, workspace=self.workspace)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, handover.NeedsRoot):
            title, verb = tr("Whose packet is this?"), tr("Choose a trust root…")
            self._ask(title, str(error), verb, lambda path: replace(self, root=path))
        elif isinstance(error, handover.NeedsIdentity):
            title, verb = tr("This packet is encrypted"), tr("Choose an age identity…")
            self._ask(title, error.cause, verb, lambda path: replace(self, identity=path))
        elif isinstance(error, MunimentError | OSError):
            show_failure(self.window, error)
        else:
            raise error

    def _ask(self, title: str, text: str, verb: str, again: Callable[[Path], "Verification"]) -> None:
        choose = partial(choose_path, self.window, verb, lambda path: again(path).start())
        confirm(self.window, title, text, verb, choose)

    def _show(self, found: Handover) -> None:
        now = (self.workspace.world if self.workspace else World()).clock()
        dialog = Dialog(self.window, self.packet.name, tr("Close"))
        dialog.cancel.hide()
        dialog.body.addWidget(_verdict(found))
        if found.authentic:
            dialog.setMinimumWidth(820)
            dialog.body.addWidget(Facts(_facts(found, now)))
            dialog.body.addWidget(_approvals(found, now))
            copy = Button(tr("Copy its text"), lambda: QApplication.clipboard().setText(found.text or ""))
            dialog.buttons.insertWidget(0, copy)
        dialog.ask()


class PacketDrops(QObject):
    """This lets a widget that has no workspace, such as the first run's, take dropped packets."""

    def __init__(self, widget: QWidget, runner: Runner, home: Home) -> None:
        super().__init__(widget)
        self._verification = partial(Verification, widget, runner, home, None)
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setAccepted(bool(paths))
        for path in paths if event.type() is QEvent.Type.Drop else ():
            self._verification(path).start()
        return True


def verify_at(context: PageContext, path: Path) -> None:
    Verification(context.window, context.writes, context.workspace.home, context.workspace, path).start()


def choose_packet(context: PageContext) -> None:
    choose_path(context.window, tr("Verify a packet"), partial(verify_at, context))


def ask_to_verify(window: QWidget, runner: Runner, home: Home) -> None:
    choose_path(window, tr("Verify a packet"), lambda path: Verification(window, runner, home, None, path).start())


def _verdict(found: Handover) -> Banner:
    if not found.authentic:
        title, tone = tr("Not authentic"), Tone.DANGER
    elif False in (found.current, found.reproducible):
        title, tone = tr("Authentic, but do not rely on it"), Tone.WARNING
    else:
        title, tone = tr("Authentic"), Tone.GOOD
    banner = Banner()
    banner.display(title, " ".join(found.notes[:4]) or tr("Its signatures lead to a root that you trust."), tone)
    return banner


def _facts(found: Handover, now: Instant) -> dict[str, str]:
    issued = tr("by {issuer} to {recipient}, {ago}")
    return {
        tr("Issued"): issued.format(issuer=found.issuer, recipient=found.recipient, ago=ago(found.issued_at or 0, now)),
        tr("Purpose"): found.purpose or "",
        tr("Expires"): moment(found.expires_at or 0, now),
        tr("Current"): _ANSWERS[found.current],
        tr("Reproducible"): _ANSWERS[found.reproducible],
        tr("Omissions"): " ".join(each.why for each in found.exclusions) or tr("Nothing was left out."),
    }


def _approvals(found: Handover, now: Instant) -> Table[Approved]:
    table: Table[Approved] = Table(
        tr("Approvals"),
        {
            tr("Approved by"): lambda each: each.approved_by,
            tr("When"): lambda each: ago(each.approved_at, now),
            tr("Standing"): lambda each: said(each.standing),
            tr("Memory"): lambda each: MemoryText(each.content),
        },
    )
    table.display(found.items)
    table.fit_height(7)
    return table
