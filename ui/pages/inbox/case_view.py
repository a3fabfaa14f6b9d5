"""This view shows a case: why it is here, the two cards, and what deciding would do."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from muniment.app.actions.inbox.briefing import must_keep_tokens
from muniment.models.packets.packet import DEFAULT_BUDGET
from muniment.models.review.inbox import Likeness
from muniment.ui.page_context import PageContext
from muniment.ui.pages.inbox.case import Case
from muniment.ui.pages.inbox.citation import CitationView
from muniment.ui.widgets.card import Comparison
from muniment.ui.widgets.describe import standing_chip
from muniment.ui.widgets.layout import GUTTER, column, frame, row, scrolling
from muniment.ui.widgets.notices import Banner, BudgetBar
from muniment.ui.widgets.text import Prose, label
from muniment.ui.words import tr


class CaseView(QWidget):
    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self._case: Case | None = None
        self._loads: dict[str, int] = {}
        self._fresh: set[str] = set()
        self.standing, self.relation, self.cards = Banner(), Banner(), Comparison()
        self.citation = CitationView()
        self.effect_title, self.effect, self.budget = label(role="heading"), Prose(), BudgetBar()
        self.must_keep = QCheckBox(tr("Must keep (M)"))
        self.must_keep.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        effect = column(
            row(self.effect_title, None, self.must_keep), self.effect, self.budget, spacing=6, margins=(17, 10, 17, 12)
        )
        above = self.standing, self.relation, self.cards, self.citation, None
        self.scroller = scrolling(column(*above, spacing=10, margins=(GUTTER, 14, GUTTER, 0)))
        below = column(frame(effect, "panel"), margins=(GUTTER, 0, GUTTER, 0))
        self.setLayout(column(self.scroller, below, spacing=8, grow=self.scroller))
        context.changed.connect(self._fresh.clear)

    def display(self, case: Case) -> None:
        if self._case is None or self._case.item.id != case.item.id:
            self.scroller.verticalScrollBar().setValue(0)
        self._case, now, other = case, self._context.now(), case.other
        self.standing.display(*case.standing(now, in_team=self._context.in_team))
        self.relation.display(*case.relation())
        counterparts, title = case.briefing.counterparts, ""
        if other:
            said = tr("Related · {standing}") if case.likeness is Likeness.RELATED else "{standing}"
            title = said.format(standing=standing_chip(other.record).text)
            self.cards.right.pager.display(counterparts.index(other), len(counterparts))
        self.cards.display(
            case.item,
            other.record if other else None,
            now,
            titles=("", title),
            extra=case.extra_facts(now),
            tones=case.tones,
        )
        self.citation.display(case.briefing.citation)
        effect = case.effect()
        self.effect_title.setText(effect.title.upper())
        self.effect.setText(effect.text)
        self.must_keep.setChecked(case.must_keep)
        for each in (self.must_keep, self.budget):
            each.setVisible(case.offers_must_keep)
        self._show_budget()
        if (scope := case.item.scope) not in self._fresh:
            self._fresh.add(scope)
            self._context.read(partial(must_keep_tokens, scope=scope), partial(self._take_load, scope), long=True)

    def _take_load(self, scope: str, tokens: int) -> None:
        self._loads[scope] = tokens
        self._show_budget()

    def _show_budget(self) -> None:
        if case := self._case:
            used = max(0, self._loads.get(case.item.scope, 0) + case.must_keep_growth)
            title = tr("Must-keep for {scope}") if case.item.scope else tr("Must-keep everywhere")
            self.budget.display(title.format(scope=case.item.scope), used, DEFAULT_BUDGET)
