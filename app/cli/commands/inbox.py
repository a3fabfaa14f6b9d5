from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer_in_table, progress_bar
from muniment.models.review.inbox import InboxItem, Likeness, Matter


def command(as_json: Json = False) -> None:
    """List what awaits review, most pressing first."""
    with Workspace.open() as workspace, progress_bar() as progress:
        items = inbox(workspace, progress)
    rows = ((each.id, each.queue.label, each.provenance.author, _why(each), each.content) for each in items)
    answer_in_table(items, ("Id", "Queue", "From", "Why", "Proposal"), rows, "Nothing awaits review.", as_json)


def _why(item: InboxItem) -> str:
    if item.matter is Matter.CHECK:
        return "due for a check"
    nearest = item.neighbours[0] if item.neighbours and item.neighbours[0].relation is not Likeness.RELATED else None
    notes = [reason for reason in item.why if not (nearest and reason == nearest.relation)]
    if nearest:
        notes.append(f"{'' if nearest.declared else 'likely '}{nearest.relation}: {nearest.id}")
    return ", ".join(notes)
