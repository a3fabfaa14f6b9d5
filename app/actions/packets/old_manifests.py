"""A session gets a packet at many prompts and tool calls. Their receipts are kept, but not their manifests."""

from muniment.app.actions.workspace import Workspace
from muniment.app.store.packets import receipts
from muniment.models.instants import DAY

_KEPT_FOR = 30 * DAY
_DROPPED_THROUGH = "manifests dropped through"


def drop_old_manifests(workspace: Workspace) -> None:
    """Such a packet can then no longer be replayed by its id. Its receipt still says who was served what, and when."""
    with workspace.reading() as view:
        last, due = receipts.prompt_and_tool_packets(
            view, view.settings.get(_DROPPED_THROUGH, 0), view.wall - _KEPT_FOR
        )
    if due:
        with workspace.writing() as change:
            receipts.drop_manifests(change, due)
            change.settings.put(_DROPPED_THROUGH, last)
