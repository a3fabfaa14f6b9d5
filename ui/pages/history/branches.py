"""This page shows how each branch departs from the canonical line, and lets a reviewer close it."""

from collections.abc import Sequence

from muniment.app.actions.library.branches import Branch, branches
from muniment.app.actions.library.diff import between_branches
from muniment.app.actions.review.branches import abandon_branch, merge_branch
from muniment.app.actions.review.transaction import Outcome
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.page_context import PageContext
from muniment.ui.pages.history.changes import Differences
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.layout import GUTTER, column, frame, row, split
from muniment.ui.widgets.notices import EmptyState, OrEmpty
from muniment.ui.widgets.offered import Offered
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Elided
from muniment.ui.words import counted, tr


class BranchesPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.verbs = (
            Command(tr("Merge as proposals"), self._merge, ("M",), enabled=self._open),
            Command(tr("Abandon"), self._abandon, ("A",), enabled=self._open),
        )
        self._offered = Offered(self.verbs)
        self.branches = Table[Branch](
            tr("Branches"),
            {tr("Status"): lambda branch: said(branch.status), tr("Branch"): lambda branch: branch.name},
            lambda branch: branch.name,
        )
        self.title, self.counts, self.differences = Elided(role="title"), Elided(), Differences(context)
        parts = row(self.title, self._offered, grow=self.title), self.counts, self.differences
        empty = EmptyState(
            tr("No branches"),
            tr("A memory proposed on a branch reaches only the packets that ask for that branch, until you merge it."),
        )
        self.content = OrEmpty(
            split(self.branches, frame(column(*parts, margins=GUTTER, grow=self.differences)), 280), empty
        )
        self.setLayout(column(self.content))
        self.setFocusProxy(self.branches)
        self.branches.moved.connect(self._show_branch)

    def commands(self) -> Sequence[Command]:
        return self.verbs

    def refresh(self) -> None:
        self.context.read(branches, self._show, latest=self)

    def _show(self, found: list[Branch]) -> None:
        self.content.set_empty(not found)
        self.branches.display(found)

    def _show_branch(self) -> None:
        if branch := self.branches.current:
            text = tr("{holding:,} in force on it, {pending:,} awaiting review. Against the canonical line:")
            self.title.setText(branch.name)
            self.counts.setText(text.format(holding=branch.holding, pending=branch.pending))
            self._offered.review()
            self.context.read(
                lambda workspace: between_branches(workspace, None, branch.name),
                self.differences.display,
                latest=self.differences,
                failed=self.differences.refuse,
            )

    def _open(self) -> bool:
        return (branch := self.branches.current) is not None and branch.open

    def _merge(self) -> None:
        if branch := self.branches.current:
            self.context.decide(lambda reviewer, _: merge_branch(reviewer, branch.name), self._merged)

    def _merged(self, outcome: Outcome) -> None:
        text = counted("Merged: {n} proposal awaits review", "Merged: {n} proposals await review", len(outcome.changed))
        self.context.report(outcome, text)

    def _abandon(self) -> None:
        if branch := self.branches.current:
            self.context.decide(
                lambda reviewer, _: abandon_branch(reviewer, branch.name),
                lambda outcome: self.context.report(outcome, tr("Abandoned {name}").format(name=branch.name)),
            )
