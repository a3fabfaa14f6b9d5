"""These pages compose packets, follow those that were issued, and take in what comes back."""

from functools import partial

from muniment.app.actions.intake.drop_folder import Dropped
from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Drop, Feature, Mount, Reaction
from muniment.ui.page_context import PageContext
from muniment.ui.pages.packets import returns
from muniment.ui.pages.packets.composer import Composer
from muniment.ui.pages.packets.issued import IssuedPage
from muniment.ui.places import Place
from muniment.ui.words import tr


def _commands(context: PageContext) -> list[Command]:
    return [
        Command(tr("Paste a return…"), partial(returns.paste_return, context), ("Ctrl+Shift+V",), Menu.FILE),
        Command(tr("Show the drop folder for returns"), partial(returns.show_drop_folder, context), menu=Menu.FILE),
    ]


FEATURE = Feature(
    pages=[
        Mount(Place.PACKETS, Composer, tr("Compose"), order=0),
        Mount(Place.PACKETS, IssuedPage, tr("Issued"), reveals=lambda subject: subject.startswith("p-")),
    ],
    commands=_commands,
    reactions=[Reaction("Dropped returns", list[Dropped], returns.announce)],
    drops=[Drop(returns.is_return, returns.take_file)],
)
