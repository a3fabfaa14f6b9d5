"""The window asks whether a person works alone, so that it can keep team features out of their way."""

from muniment.app.actions.workspace import Workspace
from muniment.app.store import mirrored
from muniment.models.team.devices import DEVICES


def is_solo(workspace: Workspace) -> bool:
    """A mirror that joins only one person's own devices does not make a team."""
    with workspace.reading() as view:
        for_a_team = view.settings.get(mirrored.URL, None) is not None and not view.ledger.ids_about(DEVICES)
        return not for_a_team and len(view.roster.everyone()) == 1
