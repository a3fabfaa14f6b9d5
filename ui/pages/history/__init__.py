"""History shows the past on both time axes, the changes, the branches and the signed log."""

from muniment.ui.feature import Feature, Mount
from muniment.ui.pages.history.branches import BranchesPage
from muniment.ui.pages.history.changes import ChangesPage
from muniment.ui.pages.history.log import LogPage
from muniment.ui.pages.history.past import PastPage
from muniment.ui.places import Place
from muniment.ui.words import tr

FEATURE = Feature(
    pages=[
        Mount(Place.HISTORY, PastPage, tr("Then and now")),
        Mount(Place.HISTORY, ChangesPage, tr("Changes")),
        Mount(Place.HISTORY, BranchesPage, tr("Branches")),
        Mount(Place.HISTORY, LogPage, tr("Log")),
    ]
)
