from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option, Typer

from muniment.app.actions.intake.links import LinkRequest, pending_links, propose_link
from muniment.app.actions.intake.propose import as_agent
from muniment.app.actions.review.links import confirm_link, reject_link
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Id, Json, PassphraseFile, Reason
from muniment.app.cli.output import answer, answer_in_table
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.vocabulary import Relation

command = Typer(help="Typed links between memories, written as SOURCE RELATION TARGET.", add_completion=False)

RelationName = Annotated[str, Argument(help=f"One of {', '.join(Relation)}.")]


@command.command("list")
def list_(as_json: Json = False) -> None:
    """List the links that await review. A proposal's own links are decided with it."""
    with Workspace.open() as workspace:
        found = pending_links(workspace)
    rows = (
        (each.source, each.relation, each.target, f"{each.source_content}\n{each.target_content}") for each in found
    )
    answer_in_table(found, ("Source", "Relation", "Target", "Memories"), rows, "No link awaits review.", as_json)


@command.command()
def propose(
    source: Id,
    relation: RelationName,
    target: Id,
    agent: Annotated[str, Option(help="Who proposes it.")] = "cli",
    as_json: Json = False,
) -> None:
    """Propose a link. It counts for nothing until a reviewer confirms it."""
    request = LinkRequest.parse(locals())
    with Workspace.open() as workspace:
        link = propose_link(workspace, request, as_agent(agent))
    answer(link, f"{link.source} {link.relation.label} {link.target}: {link.state}", as_json)


def _deciding(decide: Callable[..., Outcome], done: str) -> Callable[..., None]:
    def run(
        source: Id,
        relation: RelationName,
        target: Id,
        reason: Reason = "",
        passphrase_file: PassphraseFile = None,
        as_json: Json = False,
    ) -> None:
        request = LinkRequest.parse({"source": source, "relation": relation, "target": target})
        with unlocked(passphrase_file) as reviewer:
            outcome = decide(reviewer, request, reason=reason)
        report(outcome, f"{done} the link from", as_json)

    return run


command.command("confirm", help="Confirm a link, proposed or not.")(_deciding(confirm_link, "Confirmed"))
command.command("reject", help="Turn down a link, or take a confirmed one back.")(_deciding(reject_link, "Rejected"))
