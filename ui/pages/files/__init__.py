"""The instruction files that Muniment tracks: adding a project, the report on its files, and patches to them."""

from functools import partial

from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Drop, Feature, Mount
from muniment.ui.pages.files.adding import choose_project, is_project, open_project
from muniment.ui.pages.files.first_run import offer_setup
from muniment.ui.pages.files.page import FilesPage
from muniment.ui.pages.files.patches import OutdatedBar, fix_command
from muniment.ui.places import Place
from muniment.ui.words import tr

FEATURE = Feature(
    pages=[Mount(Place.FILES, FilesPage)],
    commands=lambda context: [
        Command(tr("Add a project…"), partial(choose_project, context), ("Ctrl+O",), Menu.FILE),
        Command(tr("Find my agents and projects…"), partial(offer_setup, context), menu=Menu.FILE),
        fix_command(context),
    ],
    drops=[Drop(is_project, open_project, order=8)],
    bars=[OutdatedBar],
)
