from typing import Annotated

from typer import Argument, BadParameter

from muniment.app.actions.review.guarding import set_guard
from muniment.app.actions.serving.delivery import guards
from muniment.app.actions.workspace import Workspace
from muniment.app.cli import options
from muniment.app.cli.output import answer_in_table
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.instants import local
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.vocabulary import Guard


def command(
    memory_id: Annotated[str | None, Argument(metavar="[ID]", help="A memory in force.")] = None,
    guard: Annotated[Guard | None, Argument(case_sensitive=False, help="What the hook does.")] = None,
    paths: options.Paths = None,
    commands: options.Commands = None,
    reason: options.Reason = "",
    passphrase_file: options.PassphraseFile = None,
    as_json: options.Json = False,
) -> None:
    """Have the hook remind, ask or block when a memory's paths or commands come up. With no id, list the guards."""
    if memory_id is None:
        _list(as_json)
        return
    if guard is None:
        raise BadParameter(f"Say what the hook is to do: {', '.join(Guard)}.")
    on = AppliesWhen.parse({"paths": paths, "commands": commands}) or None
    with unlocked(passphrase_file) as reviewer:
        outcome = set_guard(reviewer, memory_id, guard, on=on, reason=reason)
    report(outcome, f"The guard is now {guard} for", as_json)


def _list(as_json: bool) -> None:
    with Workspace.open() as workspace:
        found = guards(workspace)
    rows = (
        (
            each.record.id,
            f"{each.record.guard}, {each.record.applies_when.label}",
            each.firings.asked + each.firings.blocked,
            "never" if each.firings.last is None else local(each.firings.last),
            each.record.content,
        )
        for each in found
    )
    answer_in_table(found, ("Id", "Guard", "Fired", "Last", "Memory"), rows, "No memory asks or blocks.", as_json)
