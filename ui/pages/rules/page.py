"""This page lists the rules, and shows the terms, record and results of the chosen one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from muniment.app.actions.delegation.rules import rules, trial
from muniment.app.actions.library.records import records
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.rules import end_rule, revoke_rule, turn_on
from muniment.app.actions.workspace import Workspace
from muniment.models.review.delegation import Rule, RuleMode, Trial
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.markdown import MemoryText
from muniment.ui.page_context import PageContext
from muniment.ui.pages.rules import words
from muniment.ui.pages.rules.form import RuleForm
from muniment.ui.places import Place
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.card import Facts
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.dialog import confirm
from muniment.ui.widgets.layout import GUTTER, column, frame, row, split
from muniment.ui.widgets.notices import Banner, EmptyState, OrEmpty
from muniment.ui.widgets.offered import Offered
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Elided
from muniment.ui.words import counted, day, scope_name, tr

_RESULTS_SHOWN = 500


class _Case(NamedTuple):
    id: str
    fate: str
    content: str


class RulesPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.new = Command(tr("New rule…"), partial(RuleForm, context), ("N",))
        self.verbs = (
            Command(tr("Turn on…"), self._turn_on, ("O",), enabled=partial(self._before, RuleMode.LIVE)),
            Command(tr("End…"), self._end, ("E",), enabled=partial(self._before, RuleMode.ENDED)),
            Command(tr("Revoke…"), self._revoke, ("R",), enabled=partial(self._before, RuleMode.REVOKED)),
        )
        self._offered = Offered(self.verbs, {self.verbs[0]: "primary", self.verbs[-1]: "danger"})
        self.rules = Table[Rule](
            tr("Rules"),
            {tr("Mode"): self._mode, tr("Rule"): lambda rule: words.title(rule.draft)},
            lambda rule: rule.id,
        )
        self.cases = Table[_Case](
            tr("What it covers"),
            {tr("Result"): lambda case: case.fate, tr("Memory"): lambda case: MemoryText(case.content)},
        )
        self.title, self.facts, self.verdict = Elided(role="title"), Facts(), Banner()
        parts = row(self.title, self._offered, grow=self.title), self.facts, self.verdict, self.cases
        left = column(self.rules, row(Button.of(self.new), None, margins=12), grow=self.rules)
        empty = EmptyState(
            tr("No rules"),
            tr(
                "A rule promotes an agent's routine proposals for you, up to a quota and an end date. You see what "
                "it would have done before you turn it on."
            ),
            Button.of(self.new, "primary"),
        )
        self.content = OrEmpty(split(frame(left), frame(column(*parts, margins=GUTTER, grow=self.cases)), 300), empty)
        self.setLayout(column(self.content))
        self.setFocusProxy(self.rules)
        self.rules.moved.connect(self._show_rule)
        self.cases.activated.connect(self._open)

    def commands(self) -> Sequence[Command]:
        return self.new, *self.verbs

    def refresh(self) -> None:
        self.context.read(rules, self._show_rules, latest=self)

    def reveal(self, subject: str) -> None:
        self.rules.seek(subject)
        self.refresh()

    def _show_rules(self, found: list[Rule]) -> None:
        self.content.set_empty(not found)
        self.rules.display(found)

    def _show_rule(self) -> None:
        if rule := self.rules.current:
            self.title.setText(words.title(rule.draft))
            self.facts.display(self._facts(rule))
            self._offered.review()
            self.context.read(partial(_cases, rule), self._show_cases, latest=self.cases)

    def _show_cases(self, found: tuple[Trial, list[_Case]]) -> None:
        self.verdict.display(*words.verdict(found[0]))
        self.cases.display(found[1])

    def _open(self) -> None:
        if chosen := self.cases.current:
            self.context.go(Place.LIBRARY, chosen.id)

    def _facts(self, rule: Rule) -> dict[str, str]:
        draft, now = rule.draft, self.context.now()
        who = draft.agent or tr("any agent")
        also = counted("{who}, if {n} other agent says it too", "{who}, if {n} others say it too", draft.witnesses)
        kinds = ", ".join(said(kind) for kind in draft.kinds)
        results = tr("{unseen:,} in force unseen, {upheld:,} upheld, {overturned:,} overturned")
        found = {
            tr("Proposed by"): also.format(who=who) if draft.witnesses else who,
            tr("Covers"): tr("{kinds}; up to {stakes} stakes; {scope}").format(
                kinds=kinds, stakes=said(draft.stakes).lower(), scope=scope_name(draft.scope)
            ),
            tr("Limits"): tr("{used:,} of {quota:,} used; until {day}").format(
                used=rule.used, quota=rule.terms.quota, day=day(rule.terms.until, now)
            ),
            tr("Results"): results.format(unseen=len(rule.in_force), upheld=rule.upheld, overturned=rule.overturned),
            tr("Signed"): f"{rule.signed_by}, {day(rule.signed_at, now)} · {rule.id}",
        }
        return {name: value for name, value in found.items() if rule.used or name != tr("Results")}

    def _mode(self, rule: Rule) -> str:
        idle = rule.idle_because(self.context.workspace.device.key, self.context.now())
        return tr(idle.capitalize()) if idle else said(rule.mode)

    def _before(self, mode: RuleMode) -> bool:
        return (rule := self.rules.current) is not None and rule.mode.rank < mode.rank

    def _turn_on(self) -> None:
        if rule := self.rules.current:
            text = tr("This device will promote up to {quota:,} proposals that nobody has read, marked as the rule's.")
            self.context.read(
                lambda workspace: trial(workspace, rule.draft),
                lambda tried: confirm(
                    self,
                    tr("Turn this rule on?"),
                    f"{text.format(quota=rule.terms.quota)} {words.verdict(tried)[1]} {words.backlog(tried)}",
                    tr("Turn on"),
                    partial(self._sign, turn_on, rule, tr("The rule is on.")),
                ),
            )

    def _end(self) -> None:
        if rule := self.rules.current:
            text = tr("It will promote nothing more, and cannot be turned on again. What it promoted stays in force.")
            end = partial(self._sign, end_rule, rule, tr("The rule has ended."))
            confirm(self, tr("End this rule?"), text, tr("End"), end)

    def _revoke(self) -> None:
        if rule := self.rules.current:
            text = counted(
                "{n} memory that it promoted will leave packets and go back to the inbox. This has no undo.",
                "{n} memories that it promoted will leave packets and go back to the inbox. This has no undo.",
                len(rule.in_force),
            )
            revoke = partial(self._sign, revoke_rule, rule, tr("The rule is revoked."))
            confirm(self, tr("Revoke this rule?"), text, tr("Revoke"), revoke, danger=True)

    def _sign(self, verb: Callable[[Reviewer, str], object], rule: Rule, done: str) -> None:
        self.context.decide(lambda reviewer, _: verb(reviewer, rule.id), lambda _: self.context.say(done))


def _cases(rule: Rule, workspace: Workspace) -> tuple[Trial, list[_Case]]:
    """What most needs a look comes first."""
    tried = trial(workspace, rule.draft)
    ids = list(dict.fromkeys([*rule.to_check, *reversed(rule.in_force)]))[:_RESULTS_SHOWN]
    waiting = tried.waiting if rule.mode is RuleMode.SHADOW else ()
    return tried, [
        *(_Case(each.id, tr(each.instead.capitalize()), each.content) for each in tried.disagreed),
        *(
            _Case(each.id, tr("To spot-check") if each.id in rule.to_check else tr("Promoted"), each.content)
            for each in records(workspace, ids)
        ),
        *(_Case(each.id, tr("Would promote"), each.content) for each in waiting),
    ]
