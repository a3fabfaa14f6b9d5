from typing import Annotated

from typer import Option

from muniment.app.actions.review.regrouping import supersede_all
from muniment.app.cli.options import Ids, Json, MustKeep, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(
    old: Ids,
    new: Annotated[str, Option("--with", help="The successor.")],
    must_keep: MustKeep = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Replace one or more memories that were true with their successor."""
    with unlocked(passphrase_file) as reviewer:
        outcome = supersede_all(reviewer, old, new, must_keep=must_keep, reason=reason)
    report(outcome, "Now in force:", as_json)
