from typing import Annotated

from typer import Argument, Option

from muniment.app.actions.intake import amending
from muniment.app.actions.intake.propose import as_agent, propose_as
from muniment.app.actions.serving.grants import Caller
from muniment.app.actions.workspace import Workspace
from muniment.app.cli import options
from muniment.app.cli.output import answer, in_words
from muniment.models.memories.claim import Draft
from muniment.models.vocabulary import BranchStatus, Relation

Targets = Annotated[list[str] | None, Option(help="A memory's id. May be repeated.")]


def command(
    text: Annotated[str, Argument(help="One claim that makes sense alone.")],
    agent: Annotated[str, Option(help="Who proposes it.")] = "cli",
    kind: options.KindOption = None,
    stakes: options.LevelOption = None,
    confidence: options.LevelOption = None,
    scope: options.Scope = None,
    boundary: options.BoundaryOption = None,
    supersedes: Targets = None,
    contradicts: Targets = None,
    depends_on: Targets = None,
    supports: Targets = None,
    derived_from: Targets = None,
    source: options.Source = None,
    evidence: options.Evidence = None,
    trust: options.TrustOption = None,
    tags: options.Tags = None,
    valid_from: options.ValidFrom = None,
    valid_to: options.ValidTo = None,
    short_form: options.ShortForm = None,
    reopen_conditions: options.Reopen = None,
    use_guidance: options.Guidance = None,
    paths: options.Paths = None,
    commands: options.Commands = None,
    topic: options.Topic = None,
    branch: options.Branch = None,
    branch_status: options.BranchStatusOption = None,
    run: Annotated[str, Option(help="The agent's session, to group its proposals.")] = "",
    request_id: Annotated[str | None, Option(help="A retry with the same one adds nothing.")] = None,
    withdraw: Annotated[bool, Option("--withdraw", help="Take back the agent's proposal of this text or id.")] = False,
    as_json: options.Json = False,
) -> None:
    """Propose a memory. It reaches no agent until a reviewer promotes it."""
    if branch and not branch_status:
        branch_status = BranchStatus.BRANCH
    given = locals()
    draft = Draft.parse({**given, "content": text})
    for relation in Relation:
        draft = draft.linked(relation, *(given[relation] or ()))
    with Workspace.open() as workspace:
        by = as_agent(agent, run)
        if withdraw:
            receipt = amending.withdraw(workspace, Caller(agent=by.name), text)
        else:
            receipt = propose_as(workspace, draft, by, request_id)
    answer(receipt, in_words([receipt]), as_json)
