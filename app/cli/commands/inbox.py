from collections.abc import Iterable, Mapping
from typing import Annotated

from typer import Option

from muniment.app.actions.inbox.queues import inbox, uncompared
from muniment.app.actions.safety.clock import clock_warning
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import MOST_LISTED, Json
from muniment.app.cli.output import answer_in_table, complain, progress_bar
from muniment.models.review.inbox import InboxItem, Likeness, Matter, Neighbour
from muniment.models.review.reasons import Attention, Ground
from muniment.models.vocabulary import Boundary, Relation

_NAMED_BY_A_NEIGHBOUR = (Attention.REVIVES, Attention.CONFLICT, Attention.REVISES)


def command(
    limit: Annotated[int | None, Option(min=0, max=MOST_LISTED, help="List only the first so many.")] = None,
    as_json: Json = False,
) -> None:
    """List what awaits review, most pressing first."""
    with Workspace.open() as workspace, progress_bar() as progress:
        items = inbox(workspace, progress, limit)
        replaced = _replaced_texts(workspace, items)
        if warning := clock_warning(workspace):
            complain(warning)
        if limit is not None and (behind := uncompared(workspace)):
            complain(
                f"{behind:,} older proposals have not been compared yet, so a conflict among them may not be listed "
                "first. Run `muniment analyse`."
            )
    rows = ((each.id, each.queue.label, each.provenance.author, _why(each), _in_full(each, replaced)) for each in items)
    answer_in_table(items, ("Id", "Queue", "From", "Why", "Proposal"), rows, "Nothing awaits review.", as_json)


def _replaced_by(item: InboxItem) -> list[str]:
    return [link.target for link in item.links if link.relation is Relation.SUPERSEDES]


def _replaced_texts(workspace: Workspace, items: Iterable[InboxItem]) -> dict[str, str]:
    with workspace.reading() as view:
        replaced = view.memories({each for item in items for each in _replaced_by(item)})
        return {each.id: view.record(each).content for each in replaced}


def _in_full(item: InboxItem, replaced: Mapping[str, str]) -> str:
    """A proposal is promoted by its id from this list, so the list shows all that it would serve or end."""
    details = {
        "Ends": " ".join(replaced.get(each, each) for each in _replaced_by(item)),
        "Cause": " ".join(item.why) if item.matter is Matter.CHECK else "",
        "Short form": item.short_form,
        "Use": item.use_guidance,
        "Revisit": item.reopen_conditions,
        "Source": item.provenance.source,
        "Applies": item.applies_when and item.applies_when.label,
        "Scope": item.scope,
        "Boundary": item.boundary is not Boundary.INTERNAL and item.boundary,
    }
    return " ".join([item.content, *(f"[{name}: {value}]" for name, value in details.items() if value)])


def _why(item: InboxItem) -> str:
    nearest = next((each for each in item.neighbours if each.relation is not Likeness.RELATED), None)
    if nearest is None:
        return ", ".join(item.reasons)
    return ", ".join([*(each for each in item.reasons if each not in _NAMED_BY_A_NEIGHBOUR), _relation(nearest)])


def _relation(neighbour: Neighbour) -> str:
    if neighbour.turned_down:
        return f"like {neighbour.id}, which was {neighbour.turned_down.label}"
    if neighbour.finding.ground is Ground.CLAIMED_REPLACEMENT and not neighbour.waiting:
        return f"replaces: {neighbour.id}"
    if neighbour.relation is Likeness.REVISES:
        return f"may replace: {neighbour.id}"
    return f"{'' if neighbour.declared else 'likely '}{neighbour.relation}: {neighbour.id}"
