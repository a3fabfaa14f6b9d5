"""These pages show the team and its disputes, and verify packets that others send."""

from functools import partial

from muniment.app.actions.packets.handover import is_packet
from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Drop, Feature, Mount
from muniment.ui.page_context import PageContext
from muniment.ui.pages.team.disputes import DisputesPage
from muniment.ui.pages.team.members import MembersPage
from muniment.ui.pages.team.mirror import sync_now
from muniment.ui.pages.team.verifying import choose_packet, verify_at
from muniment.ui.places import Place
from muniment.ui.words import tr


def _commands(context: PageContext) -> list[Command]:
    return [
        Command(tr("Sync now"), partial(sync_now, context), ("F5",), enabled=lambda: context.in_team),
        Command(tr("Verify a packet…"), partial(choose_packet, context), menu=Menu.FILE),
    ]


FEATURE = Feature(
    pages=[
        Mount(Place.TEAM, MembersPage, tr("Members"), order=0),
        Mount(Place.TEAM, DisputesPage, tr("Disputes")),
    ],
    commands=_commands,
    drops=[Drop(is_packet, verify_at, order=0)],
)
