"""This feature adds the three queues: Needs you, Routine and Snoozed."""

from functools import partial

from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Feature, Mount
from muniment.ui.pages.inbox.page import QueuePage
from muniment.ui.pages.inbox.sweeping import sweep_library
from muniment.ui.queues import QUEUES
from muniment.ui.words import tr

FEATURE = Feature(
    pages=[Mount(place, partial(QueuePage, place=place), order=0) for place in QUEUES],
    commands=lambda context: [
        Command(tr("Find repeats and contradictions"), partial(sweep_library, context), (), Menu.TOOLS)
    ],
)
