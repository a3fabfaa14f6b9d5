"""The three queues: Needs you, Routine and Snoozed."""

from functools import partial

from muniment.ui.feature import Feature, Mount
from muniment.ui.pages.inbox.page import QueuePage
from muniment.ui.queues import QUEUES

FEATURE = Feature(pages=[Mount(place, partial(QueuePage, place=place), order=0) for place in QUEUES])
