"""This dialog writes a rule, and tries it against past decisions as it is typed."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QGridLayout

from muniment.app.actions.delegation.rules import trial
from muniment.app.actions.review.rules import write_rule
from muniment.models.errors import BadInput
from muniment.models.instants import DAY
from muniment.models.review.delegation import MAX_QUOTA, Rule, RuleDraft, Trial
from muniment.models.vocabulary import Kind, Level
from muniment.ui.memory.project_field import ProjectField
from muniment.ui.page_context import PageContext
from muniment.ui.pages.rules import words
from muniment.ui.places import Place
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import Choice, line, number, titled
from muniment.ui.widgets.layout import frame, row
from muniment.ui.widgets.notices import Banner
from muniment.ui.words import counted, tr

_PAUSE = 250
_COLUMNS = 4


class RuleForm(Dialog):
    def __init__(self, context: PageContext) -> None:
        about = tr("A rule promotes routine proposals for you. In shadow mode it only shows what it would do.")
        super().__init__(context.window, tr("New rule"), tr("Save in shadow mode"), about)
        self._context = context
        self.setMinimumWidth(620)
        usual = RuleDraft.model_construct()
        others = {each: counted("{n} other agent", "{n} other agents", each) for each in (1, 2, 3)}
        self.agent = self.field(tr("Proposed by"), line(tr("An agent's name, such as codex")))
        self.witnesses = self.field(tr("Also said by"), Choice({0: tr("Nobody else need say it"), **others}))
        self.own_words = self.field(tr("Wording"), QCheckBox(tr("Only what I typed to an agent, word for word")))
        self.scope = self.field(tr("Applies to"), ProjectField(context, context.scope or ""))
        self.stakes = self.field(tr("Stakes up to"), Choice(titled([Level.LOW, Level.MEDIUM])))
        self.kinds = {kind: QCheckBox(title) for kind, title in titled(Kind).items() if kind is not Kind.CAUTION}
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (kind, box) in enumerate(self.kinds.items()):
            box.setChecked(kind in usual.kinds)
            grid.addWidget(box, *divmod(place, _COLUMNS))
        self.field(tr("Kinds"), frame(grid))
        self.quota, self.days = number(usual.quota, 1, MAX_QUOTA, tr(" proposals")), number(30, 1, 365, tr(" days"))
        self.quota.setAccessibleName(tr("Quota"))
        self.days.setAccessibleName(tr("Duration"))
        self.field(tr("At most"), frame(row(self.quota, self.days)))
        self.name = self.field(tr("Name"), line(tr("Optional")))
        self.verdict = Banner()
        self.verdict.setMinimumHeight(80)
        self.body.addWidget(self.verdict)

        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self.try_out)
        edits = [self.agent.textChanged, self.scope.textChanged, self.quota.valueChanged]
        choices = [self.own_words.toggled, self.witnesses.currentIndexChanged, self.stakes.currentIndexChanged]
        for changed in (*edits, *choices, *(box.toggled for box in self.kinds.values())):
            changed.connect(lambda: self._pause.start())
        self.try_out()
        self.ask(self._save)

    def try_out(self) -> None:
        try:
            draft = self._draft()
        except BadInput as error:
            advice = tr("Name an agent, or ask that others say it too, to see what the rule would have done.")
            begun = self.agent.text().strip() or self.witnesses.value
            self.verdict.display(tr("Trial"), str(error) if begun else advice)
        else:
            self._context.read(lambda workspace: trial(workspace, draft), self._show_trial, latest=RuleForm)

    def _draft(self) -> RuleDraft:
        return RuleDraft.parse(
            {
                "name": self.name.text(),
                "agent": self.agent.text(),
                "witnesses": self.witnesses.value,
                "own_words": self.own_words.isChecked(),
                "scope": self.scope.text(),
                "kinds": [kind for kind, box in self.kinds.items() if box.isChecked()],
                "stakes": self.stakes.value,
                "quota": self.quota.value(),
                "until": self._context.now() + self.days.value() * DAY,
            }
        )

    def _show_trial(self, tried: Trial) -> None:
        title, text, tone = words.verdict(tried)
        self.verdict.display(title, f"{text} {words.backlog(tried)}", tone)

    def _save(self) -> None:
        draft = self._draft()
        self._context.decide(lambda reviewer, _: write_rule(reviewer, draft), self._saved, failed=self.refuse)

    def _saved(self, rule: Rule) -> None:
        self.accept()
        self._context.say(tr("Saved in shadow mode. It promotes nothing until you turn it on."))
        self._context.go(Place.RULES, rule.id)
