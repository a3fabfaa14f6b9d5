"""The window asks whether a person works alone, so that it can keep team features out of their way."""

from muniment.app.actions.workspace import Workspace
from muniment.app.store import mirrored


def is_solo(workspace: Workspace) -> bool:
    with workspace.reading() as view:
        return view.settings.get(mirrored.URL, None) is None and len(view.roster.members) == 1
