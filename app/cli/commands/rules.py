from typing import Annotated

from typer import Argument, Option, Typer

from muniment.app.actions.delegation.rules import apply_rules, rule_named, rules, trial
from muniment.app.actions.review.rules import end_rule, revoke_rule, turn_on, write_rule
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, PassphraseFile, Reason, Scope
from muniment.app.cli.output import answer, answer_in_table, print_json, say
from muniment.app.cli.reviewing import unlocked
from muniment.models.instants import iso
from muniment.models.review.delegation import Rule, RuleDraft, RuleMode, Trial

command = Typer(help="Let this device promote routine proposals, within limits that you sign.", add_completion=False)

Named = Annotated[str, Argument(help="A rule's id, a unique prefix of it, or its name.")]
_EXAMPLES = 10


@command.command()
def add(
    name: Annotated[str | None, Option(help="What to call it.")] = None,
    agent: Annotated[str | None, Option(help="Only this agent's proposals.")] = None,
    witnesses: Annotated[int | None, Option(help="Only what so many other agents also said.")] = None,
    own_words: Annotated[bool, Option("--own-words", help="Only what the hook heard you type, word for word.")] = False,
    scope: Scope = None,
    kinds: Annotated[str | None, Option(help="Between commas. By default fact, artifact, event.")] = None,
    stakes: Annotated[str | None, Option(help="The highest covered: low (the default) or medium.")] = None,
    quota: Annotated[int | None, Option(help="The most that it may ever promote. By default 100.")] = None,
    until: Annotated[str | None, Option(help="Its last day. By default in 30 days.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what it would have done.")] = False,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Sign a rule in shadow mode, and show what it would have done. It promotes nothing until it is turned on."""
    draft = RuleDraft.parse(locals())
    if not dry_run:
        with unlocked(passphrase_file) as reviewer:
            _print_rule(reviewer.workspace, write_rule(reviewer, draft), as_json)
        return
    with Workspace.open() as workspace:
        tried = trial(workspace, draft)
    if as_json:
        print_json({"trial": tried})
    else:
        _print_trial(tried)


@command.command("list")
def list_(as_json: Json = False) -> None:
    """List the rules, newest first."""
    with Workspace.open() as workspace:
        found = rules(workspace)
        rows = [(each.id, _state(workspace, each), f"{each.used}/{each.terms.quota}", _terms(each)) for each in found]
    answer_in_table(found, ("Id", "Mode", "Quota", "Promotes"), rows, "There are no rules.", as_json)


@command.command()
def show(rule: Named, as_json: Json = False) -> None:
    """Show a rule, its results, and how it compares with your own decisions."""
    with Workspace.open() as workspace:
        _print_rule(workspace, rule_named(workspace, rule), as_json)


@command.command()
def on(rule: Named, passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Turn a rule on, and apply it to what is waiting."""
    with unlocked(passphrase_file) as reviewer:
        rule_id = turn_on(reviewer, rule).id
        promoted = apply_rules(reviewer.workspace)
    answer({"id": rule_id, "promoted": promoted}, f"Rule {rule_id} is live. Promoted {len(promoted):,}.", as_json)


@command.command()
def apply(as_json: Json = False) -> None:
    """Apply the live rules to what is waiting."""
    with Workspace.open() as workspace:
        promoted = apply_rules(workspace)
    answer({"promoted": promoted}, f"Promoted {len(promoted):,}.", as_json)


@command.command()
def end(rule: Named, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Stop a rule for good. What it promoted stays in force."""
    with unlocked(passphrase_file) as reviewer:
        ended = end_rule(reviewer, rule, reason=reason)
    answer({"id": ended.id, "mode": ended.mode}, f"Rule {ended.id} is {ended.mode}.", as_json)


@command.command()
def revoke(rule: Named, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Stop a rule, and send what it promoted back to the inbox."""
    with unlocked(passphrase_file) as reviewer:
        reopened = revoke_rule(reviewer, rule, reason=reason).changed
    answer({"reopened": reopened}, f"Revoked. Back in the inbox: {len(reopened):,}.", as_json)


def _print_rule(workspace: Workspace, rule: Rule, as_json: bool) -> None:
    tried = trial(workspace, rule.draft)
    if as_json:
        print_json({**rule.as_json(), "trial": tried})
        return
    say(f"Rule {rule.id} ({_state(workspace, rule)}), signed by {rule.signed_by}\n{_terms(rule)}")
    if rule.used:
        say(
            f"Promoted {rule.used:,} of {rule.terms.quota:,}: {len(rule.in_force):,} in force unseen "
            f"({len(rule.to_check):,} to spot-check), {rule.upheld:,} upheld, {rule.overturned:,} overturned."
        )
    _print_trial(tried, waiting=rule.mode is RuleMode.SHADOW)
    if rule.mode is RuleMode.SHADOW:
        say(f"Turn it on with `muniment rules on {rule.id}`.")


def _print_trial(tried: Trial, *, waiting: bool = True) -> None:
    say(f"Against past decisions: agrees with {tried.agreed:,}, disagrees with {len(tried.disagreed):,}.")
    for each in tried.disagreed[:_EXAMPLES]:
        say(f"  {each.id} was {each.instead}: {each.content}")
    if waiting:
        say(f"Would promote now: {len(tried.waiting):,}.")
        for each in tried.waiting[:_EXAMPLES]:
            say(f"  {each.id} {each.content}")


def _state(workspace: Workspace, rule: Rule) -> str:
    return rule.idle_because(workspace.device.key, workspace.world.clock()) or rule.mode.label


def _terms(rule: Rule) -> str:
    draft = rule.draft
    kinds = ", ".join(kind.label for kind in draft.kinds)
    parts = (
        f"{kinds} up to {draft.stakes} stakes from {draft.agent or 'any agent'}",
        f"also said by {draft.witnesses} more" if draft.witnesses else "",
        "in your own words" if draft.own_words else "",
        draft.scope and f"in {draft.scope}",
        f"until {iso(rule.terms.until)[:10]}",
    )
    return (draft.name and f"{draft.name}: ") + "; ".join(filter(None, parts))
