from typing import Annotated

from typer import Option

from muniment.app.actions.review.dispositions import merge
from muniment.app.cli.options import Id, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(
    duplicate: Id,
    into: Annotated[str, Option(help="The one to keep.")],
    accept_loss: Annotated[
        bool, Option("--accept-loss", help="Merge even if a scope or guard that is in force would be lost.")
    ] = False,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Record that one memory duplicates another. The one that stays takes over what the other had."""
    with unlocked(passphrase_file) as reviewer:
        outcome = merge(reviewer, duplicate, into, accept_loss=accept_loss, reason=reason)
    report(outcome, "Merged", as_json)
