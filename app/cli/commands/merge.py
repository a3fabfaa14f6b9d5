from typing import Annotated

from typer import Option

from muniment.app.actions.review.dispositions import merge
from muniment.app.cli.options import Id, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(
    duplicate: Id,
    into: Annotated[str, Option(help="The one to keep.")],
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Record that one memory duplicates another."""
    with unlocked(passphrase_file) as reviewer:
        outcome = merge(reviewer, duplicate, into, reason=reason)
    report(outcome, "Merged", as_json)
