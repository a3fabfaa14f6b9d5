"""Composing packets, following those that were issued, and taking in what comes back."""

from functools import partial

from muniment.app.actions.intake.drop_folder import sweep
from muniment.app.actions.packets.seeds import expire_seeds
from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Drop, Feature, Job, Mount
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
    jobs=[
        Job(tr("Dropped returns"), lambda workspace, _: sweep(workspace), every=2, done=returns.announce),
        Job(tr("Expired seeds"), lambda workspace, _: expire_seeds(workspace), every=60),
    ],
    drops=[Drop(returns.is_return, returns.take_file)],
)
