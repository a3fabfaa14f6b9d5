from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer_in_table, progress_bar
from muniment.models.review.inbox import InboxItem, Likeness, Neighbour
from muniment.models.review.reasons import Attention

_NAMED_BY_A_NEIGHBOUR = (Attention.REVIVES, Attention.CONFLICT, Attention.REVISES)


def command(as_json: Json = False) -> None:
    """List what awaits review, most pressing first."""
    with Workspace.open() as workspace, progress_bar() as progress:
        items = inbox(workspace, progress)
    rows = ((each.id, each.queue.label, each.provenance.author, _why(each), each.content) for each in items)
    answer_in_table(items, ("Id", "Queue", "From", "Why", "Proposal"), rows, "Nothing awaits review.", as_json)


def _why(item: InboxItem) -> str:
    nearest = next((each for each in item.neighbours if each.relation is not Likeness.RELATED), None)
    if nearest is None:
        return ", ".join(item.reasons)
    return ", ".join([*(each for each in item.reasons if each not in _NAMED_BY_A_NEIGHBOUR), _relation(nearest)])


def _relation(neighbour: Neighbour) -> str:
    if neighbour.turned_down:
        return f"like {neighbour.id}, which was {neighbour.turned_down.label}"
    if neighbour.relation is Likeness.REVISES:
        return f"may replace: {neighbour.id}"
    return f"{'' if neighbour.declared else 'likely '}{neighbour.relation}: {neighbour.id}"
