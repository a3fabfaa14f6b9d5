from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from muniment.app.actions.delegation.cooling import USUAL_POLICY, CoolingResult, cool, cooled, cooling_policy
from muniment.app.actions.review.cooling import set_cooling
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, PassphraseFile, Reason
from muniment.app.cli.output import print_json, print_records, say
from muniment.app.cli.reviewing import unlocked
from muniment.models.review.delegation import CoolingPolicy

command = Typer(help="Let memory that goes unused yield its place in packets.", add_completion=False)

Days = Annotated[int | None, Option(help="Days without a decision or a use, at these stakes; 0 for never.")]


@command.command()
def on(
    low: Days = USUAL_POLICY.low,
    medium: Days = USUAL_POLICY.medium,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Sign a cooling policy, and apply it. Must-keep and high stakes never cool."""
    _sign(CoolingPolicy.parse({"low": low or None, "medium": medium or None}), reason, passphrase_file, as_json)


@command.command()
def off(reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Stop cooling, and warm everything that cooled."""
    _sign(CoolingPolicy(), reason, passphrase_file, as_json)


@command.command()
def apply(as_json: Json = False) -> None:
    """Cool what the policy allows, and warm what agents have used since."""
    with Workspace.open() as workspace:
        _report(cooling_policy(workspace), cool(workspace), as_json)


@command.command("list")
def list_(as_json: Json = False) -> None:
    """List the cooled memories."""
    with Workspace.open() as workspace:
        if not as_json:
            say(_described(cooling_policy(workspace)))
        print_records(cooled(workspace), as_json, "Nothing is cooled.")


def _sign(policy: CoolingPolicy, reason: str, passphrase_file: Path | None, as_json: bool) -> None:
    with unlocked(passphrase_file) as reviewer:
        set_cooling(reviewer, policy, reason=reason)
        _report(policy, cool(reviewer.workspace), as_json)


def _report(policy: CoolingPolicy, result: CoolingResult, as_json: bool) -> None:
    if as_json:
        print_json({"low": policy.low, "medium": policy.medium, **result._asdict()})
    elif policy.cools:
        say(f"{_described(policy)} Cooled {len(result.cooled):,}, warmed {len(result.warmed):,}.")
    else:
        say(_described(policy))


def _described(policy: CoolingPolicy) -> str:
    periods = [f"{days} days at {at} stakes" for at, days in (("low", policy.low), ("medium", policy.medium)) if days]
    return f"Unused memory cools after {' and '.join(periods)}." if periods else "Cooling is off."
