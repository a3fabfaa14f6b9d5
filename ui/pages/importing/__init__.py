"""This feature brings files and chats in, takes memory out, and lists earlier imports."""

from functools import partial

from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Drop, Feature, Mount
from muniment.ui.pages.importing.batches import ImportsPage
from muniment.ui.pages.importing.dialog import choose_import, open_import
from muniment.ui.pages.importing.exporting import ask_to_export
from muniment.ui.pages.importing.from_chat import ask_for_chat
from muniment.ui.places import Place
from muniment.ui.words import tr

__all__ = ["FEATURE", "choose_import"]

FEATURE = Feature(
    pages=[Mount(Place.HISTORY, ImportsPage, tr("Imports"), order=2, reveals=lambda subject: subject.startswith("b-"))],
    commands=lambda context: [
        Command(tr("Import a file…"), partial(choose_import, context), ("Ctrl+I",), Menu.FILE),
        Command(tr("Import a folder…"), partial(choose_import, context, folder=True), ("Ctrl+Shift+I",), Menu.FILE),
        Command(tr("Bring in what a chat knows…"), partial(ask_for_chat, context), ("Ctrl+Shift+K",), Menu.FILE),
        Command(tr("Export…"), partial(ask_to_export, context), ("Ctrl+Shift+E",), Menu.FILE),
    ],
    drops=[Drop(lambda path: True, open_import, order=9)],
)
