"""These pages show agents, the clients that they run in, and the projects that they work on."""

from functools import partial

from muniment.ui.commands import Command, Menu
from muniment.ui.feature import Feature, Mount
from muniment.ui.pages.agents.connecting import ClientsPage, choose_client
from muniment.ui.pages.agents.outlook import OutlookPage
from muniment.ui.pages.agents.overview import AgentsPage
from muniment.ui.pages.agents.projects import ProjectsPage
from muniment.ui.places import Place
from muniment.ui.words import tr

FEATURE = Feature(
    pages=[
        Mount(Place.AGENTS, AgentsPage, tr("Agents"), order=0),
        Mount(Place.AGENTS, OutlookPage, tr("What will it get?"), order=1),
        Mount(Place.AGENTS, ClientsPage, tr("Clients"), order=2),
        Mount(Place.AGENTS, ProjectsPage, tr("Projects"), order=3),
    ],
    commands=lambda context: [Command(tr("Connect an agent…"), partial(choose_client, context), menu=Menu.FILE)],
)
