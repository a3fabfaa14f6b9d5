"""This page lists the typed changes between two times or two packets."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from muniment.app.actions.library.diff import compare
from muniment.app.actions.packets.exposure import servings
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import MunimentError
from muniment.models.instants import DAY, iso
from muniment.models.memories.difference import Difference
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.markdown import MemoryText
from muniment.ui.page_context import PageContext
from muniment.ui.pages.history.when import When
from muniment.ui.places import Place
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.fields import Choice
from muniment.ui.widgets.layout import GUTTER, column, frame, row
from muniment.ui.widgets.table import Remarked, Table
from muniment.ui.widgets.text import Prose, label
from muniment.ui.words import moment, name_of, tr

_PACKETS_OFFERED = 50


class Differences(QWidget):
    """This lists changes, below a count of each type."""

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self.summary = Prose(role="muted")
        self.table = Table[Difference](
            tr("Changes"),
            {
                tr("Change"): lambda each: said(each.type),
                tr("When"): lambda each: "" if each.at is None else moment(each.at, context.now()),
                tr("By"): lambda each: name_of(each.by or "").partition(",")[0],
                tr("Memory"): _told,
            },
            lambda each: (each.type, each.id, each.other),
        )
        self.setLayout(column(self.summary, self.table, grow=self.table))
        self.setFocusProxy(self.table)
        self.table.activated.connect(lambda: self._open(context))

    def _open(self, context: PageContext) -> None:
        if (change := self.table.current) and change.id:
            context.go(Place.LIBRARY, change.id)

    def display(self, found: list[Difference]) -> None:
        counts = Counter(each.type for each in found).most_common()
        self.summary.setText(" · ".join(f"{said(kind)} {count:,}" for kind, count in counts) or tr("Nothing changed."))
        self.table.display(found)

    def refuse(self, error: Exception) -> None:
        if not isinstance(error, MunimentError):
            raise error
        self.table.display([])
        self.summary.setText(str(error))


def _told(change: Difference) -> Remarked | str:
    branch = change.branch and tr("on {branch}").format(branch=change.branch)
    remark = " · ".join(filter(None, [change.why, branch]))
    return Remarked(MemoryText(change.content, change.source), remark) if change.content else remark


class ChangesPage(Page):
    hints = (tr("↑ / ↓ in a date step a day"), tr("Enter opens"))

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.by_packet = Choice({False: tr("Between times"), True: tr("Between packets")})
        self.by_packet.setAccessibleName(tr("Compare"))
        self.start, self.end = When(tr("From"), tr("the beginning")), When(tr("To"), tr("now"))
        self.start.setText(iso(context.now() - 7 * DAY)[:10])
        self.first, self.second = QComboBox(), QComboBox()
        self.first.setAccessibleName(tr("From"))
        self.second.setAccessibleName(tr("To"))
        self._times = frame(row(self.start, label(tr("to")), self.end))
        self._packets = frame(row(self.first, label(tr("to")), self.second))
        self._packets.hide()
        self.differences = Differences(context)
        top = row(self.by_packet, self._times, self._packets, None)
        self.setLayout(column(top, self.differences, margins=GUTTER, grow=self.differences))
        self.setFocusProxy(self.differences)
        for changed in (self.start.chosen, self.end.chosen, self.first.activated, self.second.activated):
            changed.connect(self._compare)
        self.by_packet.currentIndexChanged.connect(self.refresh)

    def commands(self) -> Sequence[Command]:
        switch = Command(
            tr("Compare times or packets"), lambda: self.by_packet.choose(not self.by_packet.value), ("P",)
        )
        return (switch,)

    def refresh(self) -> None:
        self._times.setVisible(not self.by_packet.value)
        self._packets.setVisible(self.by_packet.value)
        if self.by_packet.value:
            self.context.read(self._recent_packets, self._offer, latest=self.first)
        else:
            self._compare()

    def _recent_packets(self, workspace: Workspace) -> dict[str, str]:
        now = workspace.world.clock()
        return {
            each.packet_id: f"{each.recipient} · {moment(each.issued_at, now)} · {each.packet_id[:8]}"
            for each in servings(workspace, limit=_PACKETS_OFFERED)
        }

    def _offer(self, packets: dict[str, str]) -> None:
        for box, offered in ((self.first, packets), (self.second, {"": tr("The same request, now"), **packets})):
            chosen = box.currentData()
            box.clear()
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            for packet_id, title in offered.items():
                box.addItem(title, packet_id)
            box.setCurrentIndex(max(box.findData(chosen), 0))
        self._compare()

    def _compare(self) -> None:
        scope, by_packet = self.context.scope or "", self.by_packet.value
        if by_packet:
            start, end = self.first.currentData(), self.second.currentData()
        else:
            start, end = self.start.typed or iso(0), self.end.typed

        def changes(workspace: Workspace) -> list[Difference]:
            """Between times, the newest comes first."""
            found = compare(workspace, start, end, scope) if start else []
            return found if by_packet else found[::-1]

        self.context.read(
            changes,
            self.differences.display,
            latest=self,
            failed=self.differences.refuse,
            long=True,
        )
