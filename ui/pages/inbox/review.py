"""The right-hand side of a queue shows the case or the selection, the reason, and the decisions on offer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from muniment.app.actions.inbox.briefing import Briefing
from muniment.app.actions.inbox.topics import topic_of, twins_elsewhere
from muniment.models.record import Record
from muniment.models.review.inbox import Matter
from muniment.models.review.topics import Topic
from muniment.ui.commands import Command, Group
from muniment.ui.memory.several import Several
from muniment.ui.memory.verbs import scroll_commands
from muniment.ui.page_context import PageContext
from muniment.ui.pages.inbox import regrouping
from muniment.ui.pages.inbox.case import Case
from muniment.ui.pages.inbox.case_view import CaseView
from muniment.ui.pages.inbox.decisions import VERBS, Decide, Decisions
from muniment.ui.pages.inbox.lazy_dialogs import pick_memory
from muniment.ui.pages.inbox.read_ahead import ReadAhead
from muniment.ui.pages.inbox.topic_view import TopicView
from muniment.ui.painting import paint_now
from muniment.ui.places import Place
from muniment.ui.widgets.fields import line
from muniment.ui.widgets.layout import GUTTER, column
from muniment.ui.widgets.verbs import VerbBar
from muniment.ui.words import tr

_ROOMY = 660


class Review(QWidget):
    """Nothing is on offer until its card is on the screen, so no key press decides on something unseen."""

    def __init__(self, context: PageContext, decide: Decide) -> None:
        super().__init__()
        self._context = context
        self._decisions = Decisions(context, decide)
        self._regrouping = regrouping.Regrouping(context, decide)
        self._topic_ids: Sequence[str] = ()
        self._twins: Sequence[Record] = ()
        self.case: Case | None = None
        self._wanted: str | None = None
        self._beside: list[str] = []
        self.ahead = ReadAhead(context, self)
        self.view = CaseView(context)
        advice = tr(
            "Conflicts, high stakes and flagged text are passed over, and named afterwards. Each needs its own look."
        )
        self.several = Several(context, advice)
        self.topic = TopicView(context)
        self._stack = QStackedWidget()
        for each in (QWidget(), self.view, self.several, self.topic):
            self._stack.addWidget(each)
        self.reason, self.verbs = line(tr("Reason (optional, R)")), VerbBar((*VERBS, *regrouping.VERBS))
        below = column(self.reason, self.verbs, spacing=10, margins=(GUTTER, 0, GUTTER, 16))
        self.setLayout(column(self._stack, below, spacing=10, grow=self._stack))
        self.view.must_keep.clicked.connect(self._toggle_must_keep)
        self.view.cards.right.pager.turned.connect(self._turn)
        self.topic.changed.connect(self._offer_topic)
        self.ahead.arrived.connect(self._take)

    def show_one(self, memory_id: str, upcoming: Sequence[str]) -> None:
        """`upcoming` are read ahead."""
        if memory_id != self._wanted:
            self._want(memory_id)
            if known := self.ahead.get(memory_id):
                self._show(Case(known))
        self.ahead.want(memory_id, self._beside, upcoming)

    def show_several(self, title: str, ids: Sequence[str]) -> None:
        if self._wanted is not None or self._topic_ids:
            self._want(None)
        self.several.display(title, ids)
        self._stack.setCurrentWidget(self.several)
        self.verbs.offer(self._regrouping.with_several(self._decisions.on_several(ids), ids))

    def show_topic(self, ids: Sequence[str]) -> None:
        if ids != self._topic_ids:
            self._want(None)
        self._read_topic(ids)

    def show_nothing(self) -> None:
        self._want(None)
        self.verbs.offer({})

    def commands(self) -> list[Command]:
        def shown() -> bool:
            return self.case is not None

        def proposed() -> bool:
            return self.case is not None and self.case.item.matter is Matter.PROPOSAL

        def turning() -> bool:
            return shown() or self.topic.isVisible()

        return [
            *self.verbs.commands,
            Command(tr("Decide the whole topic"), self._open_topic, ("W",), enabled=proposed, group=Group.OTHER),
            Command(tr("Must keep, on or off"), self._toggle_must_keep, ("M",), enabled=proposed, group=Group.OTHER),
            Command(tr("Give a reason"), self._ask_for_reason, ("R",), enabled=self.isVisible, group=Group.OTHER),
            Command(tr("Compare with the next"), partial(self._turn, 1), ("N",), enabled=turning, group=Group.VIEW),
            Command(
                tr("Compare with the previous"),
                partial(self._turn, -1),
                ("Shift+N",),
                enabled=turning,
                group=Group.VIEW,
            ),
            Command(tr("Compare with another memory…"), self._pick, ("O",), enabled=proposed, group=Group.OTHER),
            *scroll_commands(self.view.scroller),
            Command(
                tr("Show in the library"),
                lambda: self._context.go(Place.LIBRARY, self._wanted or ""),
                ("V",),
                enabled=shown,
                group=Group.OTHER,
            ),
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """On a short screen the cards get the room of the reason, until it is asked for."""
        self.reason.setVisible(self.height() >= _ROOMY or self.reason.hasFocus() or bool(self.reason.text()))

    def _ask_for_reason(self) -> None:
        self.reason.show()
        self.reason.setFocus()

    def _want(self, memory_id: str | None) -> None:
        self._wanted, self._beside, self.case = memory_id, [], None
        self._topic_ids, self._twins = (), ()
        self.verbs.suspend()
        self.reason.clear()
        self._make_room()

    def _take(self, briefing: Briefing) -> None:
        if briefing.item.id != self._wanted or self._topic_ids:
            return
        if self.case is None:
            self._show(Case(briefing))
            paint_now()  # The person is waiting for it.
        else:
            self._show(replace(self.case, briefing=briefing))

    def _show(self, case: Case) -> None:
        if self.case is None and case.item.scope:
            twins = partial(twins_elsewhere, item=case.item)
            self._context.read(twins, partial(self._take_twins, case.item.id), latest=self, long=True)
        self.case = case
        self.view.display(case)
        self._stack.setCurrentWidget(self.view)
        self.verbs.offer(self._regrouping.with_case(self._decisions.on_case(case), case, self._twins))

    def _take_twins(self, memory_id: str, twins: Sequence[Record]) -> None:
        if twins and self.case and self.case.item.id == memory_id:
            self._twins = twins
            self._show(self.case)

    def _open_topic(self) -> None:
        if case := self.case:
            self.case = None
            self.verbs.suspend()
            self._read_topic([case.item.id])

    def _read_topic(self, ids: Sequence[str]) -> None:
        def show(topic: Topic) -> None:
            if ids == self._topic_ids:
                self._stack.setCurrentWidget(self.topic)
                self.topic.display(topic)

        self._topic_ids = ids
        self._context.read(partial(topic_of, ids=ids), show, latest=self.topic)

    def _offer_topic(self) -> None:
        if self._topic_ids and self.topic.picked:
            self.verbs.offer(self._regrouping.on_topic(self.topic, self.topic.picked))

    def _toggle_must_keep(self) -> None:
        if self.case and self.case.offers_must_keep:
            self._show(replace(self.case, choice=not self.case.must_keep))

    def _turn(self, step: int) -> None:
        if self._topic_ids:
            self.topic.turn(step)
        elif self.case and self.case.other:
            others = self.case.briefing.counterparts
            self._show(
                replace(self.case, beside=others[(others.index(self.case.other) + step) % len(others)].record.id)
            )

    def _pick(self) -> None:
        if case := self.case:
            pick_memory(self._context, tr("Compare with"), case.item.id, partial(self._compare, case.item.id))

    def _compare(self, memory_id: str, other: Record) -> None:
        if self.case and memory_id == self._wanted:
            self.case = replace(self.case, beside=other.id)
            self.verbs.suspend()
            self._beside.insert(0, other.id)
            self.ahead.forget([memory_id])
            self.show_one(memory_id, ())
