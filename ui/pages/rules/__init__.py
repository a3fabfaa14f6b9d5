"""These pages say what the device may do alone: promote under a rule, and cool under a policy."""

from functools import partial

from muniment.ui.commands import Command
from muniment.ui.feature import Feature, Mount, Reaction
from muniment.ui.page_context import PageContext
from muniment.ui.pages.rules.cooling import CoolingPage
from muniment.ui.pages.rules.form import RuleForm
from muniment.ui.pages.rules.page import RulesPage
from muniment.ui.places import Place
from muniment.ui.words import counted, tr


def _announce(context: PageContext, promoted: list[str]) -> None:
    context.say(counted("Your rules promoted {n} proposal.", "Your rules promoted {n} proposals.", len(promoted)))


FEATURE = Feature(
    pages=[Mount(Place.RULES, RulesPage, tr("Rules")), Mount(Place.RULES, CoolingPage, tr("Cooling"), order=2)],
    commands=lambda context: [Command(tr("Delegate to a rule…"), partial(RuleForm, context))],
    reactions=[Reaction("Rules", list[str], _announce)],
)
