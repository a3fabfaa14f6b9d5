"""This page lists the packets that were served, and what has come back for each."""

from functools import partial

from muniment.app.actions.library.records import records as records_of
from muniment.app.actions.packets.loops import loops
from muniment.app.actions.packets.verify import replay
from muniment.models.packets.packet import Replay, ReplayResult
from muniment.models.packets.returns import Loop, Stage
from muniment.models.record import Record
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.pages.packets.returns import paste_return
from muniment.ui.places import Place
from muniment.ui.theme import Tone
from muniment.ui.widgets.card import Facts
from muniment.ui.widgets.describe import FLAGS, said, standing_chip, text_of
from muniment.ui.widgets.dialog import inform
from muniment.ui.widgets.layout import GUTTER, column, frame, row, scrolling, split
from muniment.ui.widgets.notices import Banner, EmptyState, OrEmpty
from muniment.ui.widgets.offered import Offered
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import heading
from muniment.ui.words import ago, moment, name_of, quoted, scope_name, tr

_SHOWN = 300
_STAGES = {
    Stage.SERVED: (tr("Served"), tr("Nothing has come back."), Tone.PLAIN),
    Stage.RETURNED: (tr("Returned"), tr("What came back is waiting for your decision."), Tone.WARNING),
    Stage.DISPOSITIONED: (tr("Decided"), tr("No later packet has carried the result yet."), Tone.ACCENT),
    Stage.CLOSED: (tr("Closed"), tr("It came back, was decided, and a later packet inherited the result."), Tone.GOOD),
}
_REPLAYS = {
    ReplayResult.IDENTICAL: tr("Made again from the ledger, it is identical."),
    ReplayResult.REDACTED: tr("It cannot be made again in full."),
    ReplayResult.DIVERGED: tr("Made again from the ledger, it differs."),
}


class IssuedPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._loop: Loop | None = None
        self._paste = Command(tr("Paste a return…"), partial(paste_return, context), ("V",))
        self._open = Command(tr("Open what came back"), self._open_proposal, ("O",), enabled=self._has_proposals)
        self._replay = Command(tr("Replay"), self._run_replay, ("R",), enabled=lambda: self._loop is not None)
        self.packets: Table[Loop] = Table(
            tr("Issued packets"),
            {
                tr("Issued"): lambda loop: ago(loop.issued_at, context.now()),
                tr("To"): lambda loop: loop.recipient,
                tr("Loop"): lambda loop: _STAGES[loop.stage][0],
                tr("Purpose"): lambda loop: loop.purpose,
            },
            key=lambda loop: loop.packet_id,
        )
        self.memories: Table[Record] = Table(
            tr("What it carried, and what came back"),
            {tr("Part"): self._part, tr("Standing"): lambda each: standing_chip(each).text, tr("Memory"): text_of},
            key=lambda record: record.id,
        )
        self.memories.setMinimumHeight(180)
        self.stage, self.facts = Banner(), Facts()
        self._offered = Offered([self._open, self._replay, self._paste], {self._open: "primary"})
        parts = self.stage, self.facts, heading(tr("Memories")), self.memories
        story = scrolling(column(*parts, margins=(GUTTER, GUTTER, GUTTER, 0), grow=self.memories))
        detail = frame(column(story, row(self._offered, None, margins=(GUTTER, 0, GUTTER, 14)), grow=story))
        nothing = tr("Each packet that an agent is served is listed here, with what came back from it.")
        self._body = OrEmpty(split(self.packets, detail, 440), EmptyState(tr("No packet yet"), nothing))
        self.setLayout(column(self._body))
        self.setFocusProxy(self.packets)
        self.packets.moved.connect(self._show_current)
        self.memories.activated.connect(self._open_memory)

    def refresh(self) -> None:
        self.context.read(partial(loops, limit=_SHOWN, scope=self.context.scope or ""), self._show, latest=self.packets)

    def reveal(self, subject: str) -> None:
        self.packets.seek(subject)
        self.refresh()

    def commands(self) -> list[Command]:
        return [
            Command(tr("Next packet"), partial(self.packets.step, 1), ("J",), repeats=True),
            Command(tr("Previous packet"), partial(self.packets.step, -1), ("K",), repeats=True),
            self._open,
            self._replay,
            self._paste,
        ]

    def _show(self, found: list[Loop]) -> None:
        self._body.set_empty(not found)
        self.hint([tr("J / K move")] if found else [])
        self.packets.display(found)

    def _show_current(self) -> None:
        if loop := self.packets.current:
            ids = list(dict.fromkeys((*loop.proposals, *loop.items)))
            self.context.read(partial(records_of, ids=ids), partial(self._show_loop, loop), latest=self.memories)
        else:
            self._loop = None

    def _show_loop(self, loop: Loop, records: list[Record]) -> None:
        self._loop = loop
        self.stage.display(*_STAGES[loop.stage])
        self.facts.display(_facts(loop, self.context.now()))
        self.memories.display(records)
        self._offered.review()

    def _part(self, record: Record) -> str:
        if self._loop and record.id in self._loop.proposals:
            return tr("Came back")
        return tr("Used") if self._loop and record.id in self._loop.used else tr("Served")

    def _open_memory(self) -> None:
        if record := self.memories.current:
            self.context.go(Place.LIBRARY, record.id)

    def _has_proposals(self) -> bool:
        return bool(self._loop and (self._loop.awaiting or self._loop.proposals))

    def _open_proposal(self) -> None:
        if self._loop:
            self.context.go(Place.LIBRARY, (self._loop.awaiting or self._loop.proposals)[0])

    def _run_replay(self) -> None:
        if loop := self._loop:
            self.context.write(lambda workspace, _: replay(workspace, loop.packet_id), self._replayed)

    def _replayed(self, result: Replay) -> None:
        if result.causes:
            inform(self, tr("Replay"), _REPLAYS[result.result], "\n".join(result.causes))
        else:
            self.context.say(_REPLAYS[result.result])


def _facts(loop: Loop, now: int) -> dict[str, str]:
    found = {
        tr("Packet"): loop.packet_id,
        tr("Purpose"): loop.purpose,
        tr("Applies to"): scope_name(loop.scope),
        tr("Issued"): tr("{issued}; stale from {expires}").format(
            issued=moment(loop.issued_at, now), expires=moment(loop.expires_at, now)
        ),
        tr("Parent"): loop.parent,
        tr("Returned by"): ", ".join(dict.fromkeys(name_of(each.author) for each in loop.returns if each.author)),
        tr("Flagged"): ", ".join(FLAGS.get(flag, (said(flag),))[0] for flag in loop.flags),
        tr("Trace"): "\n".join(quoted(each.trace, 1_000) for each in loop.returns if each.trace),
        tr("Inherited by"): loop.closed_by,
    }
    return {name: value for name, value in found.items() if value}
