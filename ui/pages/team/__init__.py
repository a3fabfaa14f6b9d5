"""These pages show the team, one's own devices and the auditor's report, and verify packets that others send."""

from functools import partial

from muniment.app.actions.packets.handover import is_packet
from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Drop, Feature, Mount
from muniment.ui.page_context import PageContext
from muniment.ui.pages.team.devices import DevicesPage
from muniment.ui.pages.team.disputes import DisputesPage
from muniment.ui.pages.team.members import MembersPage
from muniment.ui.pages.team.mirror import sync_now
from muniment.ui.pages.team.report import ReportPage
from muniment.ui.pages.team.verifying import choose_packet, verify_at
from muniment.ui.places import Place
from muniment.ui.words import tr

_REPORT, _DEVICES = "report", "devices"


def _commands(context: PageContext) -> list[Command]:
    return [
        Command(tr("Sync now"), partial(sync_now, context), ("F5",), enabled=lambda: context.in_team),
        Command(tr("Report what an agent was served"), partial(context.go, Place.PACKETS, _REPORT)),
        Command(tr("My devices"), partial(context.go, Place.SETTINGS, _DEVICES)),
        Command(tr("Verify a packet…"), partial(choose_packet, context), menu=Menu.FILE),
    ]


FEATURE = Feature(
    pages=[
        Mount(Place.TEAM, MembersPage, tr("Members"), order=0),
        Mount(Place.TEAM, DisputesPage, tr("Disputes")),
        Mount(Place.PACKETS, ReportPage, tr("Report"), order=2, reveals=lambda subject: subject == _REPORT),
        Mount(Place.SETTINGS, DevicesPage, tr("Devices"), order=2, reveals=lambda subject: subject == _DEVICES),
    ],
    commands=_commands,
    drops=[Drop(is_packet, verify_at, order=0)],
)
