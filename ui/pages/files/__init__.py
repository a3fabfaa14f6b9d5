"""This feature adds a project, reports on its instruction files, and offers patches to them."""

from functools import partial

from muniment.models.omissions import Skipped
from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Drop, Feature, Mount, Reaction
from muniment.ui.page_context import PageContext
from muniment.ui.pages.files.adding import choose_project, is_project, open_project
from muniment.ui.pages.files.first_run import offer_setup
from muniment.ui.pages.files.page import FilesPage
from muniment.ui.pages.files.patches import OutdatedBar, fix_command
from muniment.ui.places import Place
from muniment.ui.words import tr


def _say_unread(context: PageContext, skipped: list[Skipped]) -> None:
    context.say(f"{skipped[0].where}: {skipped[0].why}")


FEATURE = Feature(
    pages=[Mount(Place.FILES, FilesPage)],
    commands=lambda context: [
        Command(tr("Add a project…"), partial(choose_project, context), ("Ctrl+O",), Menu.FILE),
        Command(tr("Find my agents and projects…"), partial(offer_setup, context), menu=Menu.FILE),
        fix_command(context),
    ],
    drops=[Drop(is_project, open_project, order=8)],
    reactions=[Reaction("Tracked files", list[Skipped], _say_unread)],
    bars=[OutdatedBar],
)
