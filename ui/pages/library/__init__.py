"""The library holds every memory, with its history."""

from functools import partial

from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Feature, Mount
from muniment.ui.memory.editor import Editor
from muniment.ui.page_context import PageContext
from muniment.ui.pages.library.page import LibraryPage
from muniment.ui.places import Place
from muniment.ui.words import tr


def _commands(context: PageContext) -> list[Command]:
    return [
        Command(tr("New memory…"), partial(Editor, context), ("Ctrl+N",), Menu.FILE),
        Command(
            tr("Find in the library"), partial(context.go, Place.LIBRARY, LibraryPage.SEARCH), ("Ctrl+F",), Menu.EDIT
        ),
    ]


FEATURE = Feature(pages=[Mount(Place.LIBRARY, LibraryPage, order=0)], commands=_commands)
