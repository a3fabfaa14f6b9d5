"""What the device may do alone: promote under a rule, and cool under a policy."""

from functools import partial

from muniment.app.actions.delegation.cooling import cool
from muniment.app.actions.delegation.rules import apply_rules
from muniment.ui.commands import Command
from muniment.ui.feature import Feature, Job, Mount
from muniment.ui.page_context import PageContext
from muniment.ui.pages.rules.cooling import CoolingPage
from muniment.ui.pages.rules.form import RuleForm
from muniment.ui.pages.rules.page import RulesPage
from muniment.ui.places import Place
from muniment.ui.words import counted, tr


def _announce(context: PageContext, promoted: list[str]) -> None:
    if promoted:
        context.say(counted("Your rules promoted {n} proposal.", "Your rules promoted {n} proposals.", len(promoted)))


FEATURE = Feature(
    pages=[Mount(Place.RULES, RulesPage, tr("Rules")), Mount(Place.RULES, CoolingPage, tr("Cooling"), order=2)],
    commands=lambda context: [Command(tr("Delegate to a rule…"), partial(RuleForm, context))],
    jobs=[
        Job(tr("Rules"), lambda workspace, _: apply_rules(workspace), every=600, done=_announce, on_change=True),
        Job(tr("Cooling"), lambda workspace, _: cool(workspace), every=3600, first_after=20),
    ],
)
