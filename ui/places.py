"""These are the places of the sidebar, in its order."""

from enum import Enum

from muniment.ui.words import tr


class Section(Enum):
    INBOX = tr("Inbox")
    MEMORY = tr("Memory")
    SERVING = tr("For agents")
    WORKSPACE = tr("Workspace")
    """These places stand at the foot of the sidebar."""


class Place(Enum):
    NEEDS_YOU = tr("Needs you"), "inbox", Section.INBOX, "Ctrl+1"
    ROUTINE = tr("Routine"), "stack", Section.INBOX, "Ctrl+2"
    SNOOZED = tr("Snoozed"), "moon", Section.INBOX, "Ctrl+3"
    LIBRARY = tr("Library"), "book", Section.MEMORY, "Ctrl+4"
    FILES = tr("Files"), "file", Section.MEMORY, "Ctrl+Shift+F"
    ATLAS = tr("Atlas"), "map", Section.MEMORY, "Ctrl+5"
    HISTORY = tr("History"), "clock", Section.MEMORY, "Ctrl+6"
    RULES = tr("Rules"), "bolt", Section.SERVING, "Ctrl+7"
    PACKETS = tr("Packets"), "box", Section.SERVING, "Ctrl+8"
    AGENTS = tr("Agents"), "terminal", Section.SERVING, "Ctrl+9"
    TEAM = tr("Team"), "people", Section.WORKSPACE, "Ctrl+0"
    SETTINGS = tr("Settings"), "sliders", Section.WORKSPACE, "Ctrl+,"

    def __init__(self, title: str, icon: str, section: Section, key: str) -> None:
        self.title, self.icon, self.section, self.key = title, icon, section, key
