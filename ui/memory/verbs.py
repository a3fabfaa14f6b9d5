"""The verbs that the inbox and the library share, so that each has one key everywhere."""

from muniment.ui.widgets.verbs import Verb
from muniment.ui.words import tr

PROMOTE = Verb(tr("Promote"), "1")
REJECT = Verb(tr("Reject"), "3")
EDIT = Verb(tr("Edit"), "E")
RETIRE = Verb(tr("Retire"), "T")
RETRACT = Verb(tr("Retract…"), "Shift+T")
