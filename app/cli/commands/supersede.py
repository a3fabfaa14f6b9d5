from typing import Annotated

from typer import Option

from muniment.app.actions.review.dispositions import supersede
from muniment.app.cli.options import Id, Json, MustKeep, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(
    old: Id,
    new: Annotated[str, Option("--with", help="The successor.")],
    must_keep: MustKeep = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Replace a memory that was true with its successor."""
    with unlocked(passphrase_file) as reviewer:
        outcome = supersede(reviewer, old, new, must_keep=must_keep, reason=reason)
    report(outcome, "Now in force:", as_json)
