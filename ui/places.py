"""The places of the sidebar, in its order."""

from enum import Enum

from muniment.ui.words import tr


class Place(Enum):
    NEEDS_YOU = tr("Needs you")
    ROUTINE = tr("Routine")
    SNOOZED = tr("Snoozed")
    LIBRARY = tr("Library")
    ATLAS = tr("Atlas")
    HISTORY = tr("History")
    RULES = tr("Rules")
    PACKETS = tr("Packets")
    AGENTS = tr("Agents")
    TEAM = tr("Team")
    SETTINGS = tr("Settings")

    @property
    def title(self) -> str:
        return self.value
