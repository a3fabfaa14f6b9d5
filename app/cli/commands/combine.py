from typing import Annotated

from typer import Option

from muniment.app.actions.review.regrouping import combine
from muniment.app.cli.options import Ids, Json, MustKeep, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(
    ids: Ids,
    content: Annotated[str, Option(help="The one text that takes their place.")],
    accept_loss: Annotated[bool, Option("--accept-loss", help="Go on though a scope or condition is lost.")] = False,
    must_keep: MustKeep = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Replace several memories with one in your own words. It takes their highest stakes, boundary and must-keep."""
    with unlocked(passphrase_file) as reviewer:
        outcome = combine(reviewer, ids, content, accept_loss=accept_loss, must_keep=must_keep, reason=reason)
    report(outcome, "Now in force:", as_json)
